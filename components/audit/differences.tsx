import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import type { Difference } from "@/lib/schemas/audit";

const CELL = { width: 110, grows: true, code: true, wraps: true };

const COLUMNS: GridColumn<Difference>[] = [
  { ...CELL, header: "Column", cell: ({ column }) => column },
  { ...CELL, header: "The record makes", cell: ({ expected }) => expected },
  {
    ...CELL,
    header: "The table holds",
    cell: ({ stored }) => <span className="text-bad">{stored}</span>,
  },
];

export function Differences({ differences }: { differences: Difference[] }) {
  if (differences.length === 0) return null;
  return <DataGrid label="Differences" columns={COLUMNS} rows={differences} />;
}
