import { useMemo, useState } from "react";
import { TraceLink } from "@/components/audit/trace-link";
import { CodeBlock } from "@/components/ui/code-block";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Dialog } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page";
import type { SqlCell, SqlColumn, SqlResult } from "@/lib/schemas/sql";

type Rows = Pick<SqlResult, "columns" | "rows">;

const CELL_CHARACTER_PX = 7.3;
const HEADER_CHARACTER_PX = 7;
const PADDING_PX = 26;
const MOST_CHARACTERS = 60;
const ROWS_MEASURED = 200;

function Cell({ value }: { value: SqlCell | undefined }) {
  if (value === null || value === "") {
    return <span className="text-faint italic">{value === null ? "null" : "empty"}</span>;
  }
  return String(value);
}

function gridColumnsOf({ columns, rows }: Rows): GridColumn<SqlCell[]>[] {
  const measured = rows.slice(0, ROWS_MEASURED);
  return columns.map(({ name, type, kind }, place) => {
    const longest = Math.max("empty".length, ...measured.map((row) => String(row[place]).length));
    // Digits cut off would make a number look like another.
    const cellCharacters = kind === "number" ? longest + 3 : Math.min(longest, MOST_CHARACTERS);
    const textPx = Math.max(cellCharacters * CELL_CHARACTER_PX, name.length * HEADER_CHARACTER_PX);
    return {
      header: name,
      hint: `${name}: ${type}`,
      width: Math.ceil(textPx) + PADDING_PX,
      numeric: kind === "number",
      code: true,
      cell: (row) => <Cell value={row[place]} />,
    };
  });
}

/** From a row to its record, when the result has the origin columns. */
function RowTrace({ columns, row }: { columns: SqlColumn[]; row: SqlCell[] }) {
  const [topic, partition, offset, generation] = ["topic", "partition", "offset", "generation"].map(
    (part) => row[columns.findIndex(({ name }) => name === `kafka_${part}`)]?.toString(),
  );
  if (!topic || !partition || !offset) return null;
  return <TraceLink {...{ topic, partition, offset, generation }} />;
}

export function ResultGrid({
  result,
  label = "Result",
  canTrace = true,
  heightClass = "max-h-[max(20rem,100dvh-20.5rem)]",
}: {
  result: Rows;
  label?: string;
  canTrace?: boolean;
  heightClass?: string;
}) {
  const columns = useMemo(() => gridColumnsOf(result), [result]);
  const [opened, setOpened] = useState<SqlCell[] | null>(null);
  return (
    <>
      <DataGrid
        label={label}
        columns={columns}
        rows={result.rows}
        onOpen={setOpened}
        heightClass={heightClass}
      />
      {opened && (
        <Dialog title="Row" place="side" onClose={() => setOpened(null)}>
          {canTrace && <RowTrace columns={result.columns} row={opened} />}
          {result.columns.map(({ name, type, kind }, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two columns can share a name
            <Section key={place} title={name} note={type}>
              {opened[place] === null || opened[place] === "" ? (
                <Cell value={opened[place]} />
              ) : (
                <CodeBlock text={String(opened[place])} isJson={kind === "json"} />
              )}
            </Section>
          ))}
        </Dialog>
      )}
    </>
  );
}
