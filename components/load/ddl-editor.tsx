import { Undo2 } from "lucide-react";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { CodeEditor } from "@/components/ui/editor/code-editor";
import { Section } from "@/components/ui/page";

export interface DdlEdit {
  text: string;
  /** The previewed DDL that the user started from. */
  basedOn: string;
}

/** Follows the preview until it is edited. From then on only the user discards the edits. */
export function DdlEditor({
  proposed,
  edit,
  onEdit,
}: {
  proposed: string;
  edit: DdlEdit | null;
  onEdit: (edit: DdlEdit | null) => void;
}) {
  const type = (text: string) =>
    onEdit(text === proposed ? null : { text, basedOn: edit?.basedOn ?? proposed });

  return (
    <Section
      title="DDL"
      note={edit ? "Edited. The table is created from this text alone." : "Edit it freely."}
      action={
        edit && (
          <Button variant="ghost" icon={Undo2} className="-my-0.25" onClick={() => onEdit(null)}>
            Discard my edits
          </Button>
        )
      }
    >
      {edit && edit.basedOn !== proposed && (
        <Banner tone="warn">
          The preview has changed. Your edits are kept, so the DDL does not follow it.
        </Banner>
      )}
      <CodeEditor label="DDL" language="sql" value={edit?.text ?? proposed} onChange={type} />
    </Section>
  );
}
