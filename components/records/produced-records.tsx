import { Banner } from "@/components/ui/banner";
import { DataGrid, type GridColumn } from "@/components/ui/data-grid";
import { formatCount, plural } from "@/lib/format/numbers";

interface Place {
  partition: number;
  offset: string;
}

const COLUMNS: GridColumn<Place & { ordinal: number }>[] = [
  { header: "Record", width: 80, grows: true, cell: (place) => formatCount(place.ordinal) },
  { header: "Partition", width: 100, numeric: true, cell: (place) => place.partition },
  { header: "Offset", width: 140, numeric: true, cell: (place) => formatCount(place.offset) },
];

/** Where Kafka put the records just sent. */
export function ProducedRecords({ records }: { records: Place[] }) {
  const only = records.length === 1 ? records[0] : undefined;
  return (
    <div className="flex flex-col gap-2">
      <Banner tone="good">
        {only
          ? `Produced to partition ${only.partition} at offset ${formatCount(only.offset)}.`
          : `Produced ${plural(records.length, "record")}.`}
      </Banner>
      {!only && (
        <DataGrid
          label="Produced records"
          columns={COLUMNS}
          rows={records.map((place, index) => ({ ...place, ordinal: index + 1 }))}
          heightClass="max-h-60"
        />
      )}
    </div>
  );
}
