import { ColumnName } from "@/components/tables/column-name";
import { Banner } from "@/components/ui/banner";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { Section } from "@/components/ui/page";
import { Sentence } from "@/components/ui/sentence";
import { plural } from "@/lib/format/numbers";
import type { TableProposal } from "@/lib/schemas/tables";

export function ProposedColumns({ proposal }: { proposal: TableProposal }) {
  const columns: GridColumn<TableProposal["columns"][number]>[] = [
    {
      header: "Column",
      width: 220,
      code: true,
      cell: ({ name }) => <ColumnName name={name} isKey={proposal.key.includes(name)} />,
    },
    { header: "Type", width: 150, code: true, wraps: true, cell: (column) => column.type },
    { header: "Example", width: 232, code: true, cell: (column) => column.example },
    {
      header: "Note",
      width: 260,
      grows: true,
      wraps: true,
      cell: ({ note, field }) => (
        <span className="text-muted">
          <Sentence text={note ?? (field === null ? "Part of the record's origin." : "")} />
        </span>
      ),
    },
  ];

  return (
    <Section title="Proposed columns" note={`From ${plural(proposal.sampled, "sampled record")}.`}>
      <DataGrid label="Proposed columns" columns={columns} rows={proposal.columns} />
      {proposal.unreadable > 0 && (
        <Banner tone="warn">
          {plural(proposal.unreadable, "sampled record")} cannot be read, and would be set aside.
        </Banner>
      )}
    </Section>
  );
}
