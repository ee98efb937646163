import { Undo2, X } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button, IconButton } from "@/components/ui/button";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Sentence } from "@/components/ui/sentence";
import type { Preview, PreviewColumn } from "@/lib/schemas/preview";
import { type FilledColumn, isFilled, leaveOut, originalOf, takeBack } from "./change-columns";
import type { SpecFields } from "./change-spec";
import { MatchCell, NameCell, TypeCell } from "./column-cells";

type Props = SpecFields & { preview: Preview };

export const namesWith = (status: PreviewColumn["status"], { columns }: Preview) =>
  columns.filter((column) => column.status === status).map(({ name }) => name);

/** Sets a control in a cell without making its row taller than one of text. */
const inCell = (control: ReactNode) => <div className="-my-1.25">{control}</div>;

function gridColumnsOf({ preview, ...fields }: Props): GridColumn<PreviewColumn>[] {
  const isOwn = (column: PreviewColumn): column is FilledColumn =>
    isFilled(column) && !originalOf(column, preview.columns);
  const isEditable = (column: PreviewColumn): column is FilledColumn =>
    isOwn(column) && column.status === "new";
  const unfilled = namesWith("unfilled", preview);
  const taken = preview.columns.map(({ name }) => name);

  const match: GridColumn<PreviewColumn> = {
    header: "Match",
    width: 168,
    cell: (column) => {
      if (!isOwn(column)) return <Badge>{isFilled(column) ? "Derived" : "Unfilled"}</Badge>;
      return (
        <div className="flex h-5 items-center *:has-[select]:flex-1">
          <MatchCell column={column} unfilled={unfilled} {...fields} />
        </div>
      );
    },
  };

  return [
    { header: "Field", width: 140, code: true, wraps: true, cell: (column) => column.field },
    ...(preview.exists ? [match] : []),
    {
      header: "Column",
      width: 196,
      code: true,
      wraps: true,
      cell: (column) =>
        isEditable(column)
          ? inCell(<NameCell key={column.field} column={column} taken={taken} {...fields} />)
          : column.name,
    },
    {
      header: "Type",
      width: 188,
      wraps: true,
      code: true,
      cell: (column) =>
        isEditable(column) ? inCell(<TypeCell column={column} {...fields} />) : column.type,
    },
    {
      header: "Example",
      width: preview.exists ? 110 : 180,
      minor: true,
      code: true,
      cell: (column) => column.example,
    },
    {
      header: "Note",
      width: 160,
      grows: true,
      wraps: true,
      cell: ({ note }) => (
        <span className="text-muted text-xs">
          <Sentence text={note ?? ""} />
        </span>
      ),
    },
    {
      header: "",
      width: 54,
      cell: (column) =>
        isOwn(column) &&
        inCell(
          <IconButton
            label={`Leave out ${column.field}`}
            icon={X}
            onClick={() => fields.onChange(leaveOut(fields.spec, column))}
          />,
        ),
    },
  ];
}

/** Which field fills which column. Only what the user changes goes into the spec. */
export function ColumnsEditor(props: Props) {
  const { preview, spec, onChange } = props;
  const weirs = namesWith("weir", preview);
  const { ignore = [] } = spec.destination;
  return (
    <>
      <DataGrid
        label="Columns"
        columns={gridColumnsOf(props)}
        rows={preview.columns.filter(({ status }) => status !== "weir")}
        footer={weirs.length > 0 && `Weir also fills ${weirs.join(", ")}.`}
      />
      {ignore.length > 0 && (
        <fieldset aria-label="Left out" className="flex min-w-0 flex-wrap items-center gap-2">
          <span className="text-muted">The job leaves out</span>
          {ignore.map((field) => (
            <Button
              key={field}
              icon={Undo2}
              title="Take this field back"
              onClick={() => onChange(takeBack(spec, field))}
            >
              <span className="code">{field}</span>
            </Button>
          ))}
        </fieldset>
      )}
    </>
  );
}
