import { Banner, ErrorBanner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { Section } from "@/components/ui/page";
import { Skeleton } from "@/components/ui/skeleton";
import { useAlterTable } from "@/lib/queries/tables";
import type { Preview } from "@/lib/schemas/preview";
import type { SpecFields } from "./change-spec";
import { ColumnsEditor, namesWith } from "./columns-editor";
import { KeyCollisions } from "./key-choice";
import { PreviewBar } from "./preview-bar";
import { SampleOutcome } from "./sample-outcome";
import { TimeFields } from "./time-fields";
import type { PreviewState } from "./use-preview";

/** Every field has its column and every column its field, so there is nothing to decide. */
const isPlainFit = ({ columns, spec }: Preview) =>
  spec.destination.ignore === undefined &&
  columns.every(({ status }) => status === "matched" || status === "weir");

/** How the topic's fields meet a table that is there, if only since a moment ago. */
export function ExistingTable({
  state,
  isJustCreated,
  ...fields
}: SpecFields & { state: PreviewState; isJustCreated: boolean }) {
  const preview = state.preview?.exists ? state.preview : undefined;
  return (
    <div className="flex flex-col gap-5">
      {!preview && !state.error && <Skeleton />}
      {preview && (
        <>
          <Disclosure title="Rows and columns" startsOpen={!isJustCreated || !isPlainFit(preview)}>
            <div className="flex flex-col gap-5">
              <SampleOutcome preview={preview} onSampleAgain={state.sampleAgain} />
              <Section title="Columns" note="How the fields match them.">
                <Unmatched preview={preview} />
                <ColumnsEditor preview={preview} {...fields} />
              </Section>
              <TimeFields preview={preview} {...fields} />
            </div>
          </Disclosure>
          <KeyCollisions choice={preview.key} />
          {preview.addOriginSql && <AddOrigin sql={preview.addOriginSql} />}
        </>
      )}
      {(preview || state.error) && <PreviewBar state={{ ...state, preview }} />}
    </div>
  );
}

/** A field with no column beside a column with no field is most often a rename. */
function Unmatched({ preview }: { preview: Preview }) {
  const [added, unfilled] = [namesWith("new", preview), namesWith("unfilled", preview)];
  if (added.length === 0 || unfilled.length === 0) return null;
  return (
    <Banner tone="warn">
      The job would add <span className="code">{added.join(", ")}</span> while no field fills{" "}
      <span className="code">{unfilled.join(", ")}</span>. If a column was renamed, choose it under
      Match. Or leave the field out.
    </Banner>
  );
}

function AddOrigin({ sql }: { sql: string }) {
  const alteration = useAlterTable();
  return (
    <Section title="Origin">
      <Banner
        tone="info"
        action={
          <Button busy={alteration.isPending} onClick={() => alteration.mutate(sql)}>
            Add origin columns
          </Button>
        }
      >
        This table does not say which record each row came from. With the origin columns its rows
        can be traced and reloaded, and an older record never replaces a newer one.
      </Banner>
      <CodeBlock text={sql} />
      <ErrorBanner error={alteration.error} />
    </Section>
  );
}
