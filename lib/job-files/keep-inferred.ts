import { type ColumnSpec, JobSpec } from "@/lib/schemas/job-spec";

/** A file's spec, with what it leaves to inference as the job already has it. */
export function keepInferred(file: JobSpec, current: JobSpec): JobSpec {
  const { source, destination } = file;
  const format = source.format ?? current.source.format;
  // How the old format was read says nothing about a new one.
  const detected = format === current.source.format ? current.source : undefined;
  return JobSpec.parse({
    ...file,
    source: {
      ...source,
      format,
      csv: detected?.csv ? { ...detected.csv, ...source.csv } : source.csv,
      envelope: source.envelope ?? detected?.envelope,
    },
    destination: {
      ...destination,
      key: destination.key ?? current.destination.key,
      columns: keepColumns(destination, current.destination.columns),
      // Null is an answer: no event time.
      eventTime:
        destination.eventTime === undefined ? current.destination.eventTime : destination.eventTime,
    },
  });
}

/** In the job's order, so that only what the file changes shows as a difference. */
function keepColumns(
  { columns, ignore = [] }: JobSpec["destination"],
  current: ColumnSpec[] | undefined,
): ColumnSpec[] | undefined {
  if (!current) return columns;
  const stated = columns ?? [];
  const kept = current.flatMap((column) => {
    const namesake = stated.find(({ name }) => name === column.name);
    if (namesake) return namesake.field === column.field ? { ...column, ...namesake } : namesake;
    const isTaken = stated.some(({ field }) => field === column.field);
    return isTaken || ignore.includes(column.field) || ignore.includes(column.name) ? [] : column;
  });
  return [...kept, ...stated.filter(({ name }) => !current.some((column) => column.name === name))];
}
