import type { TableSummary } from "@/lib/schemas/tables";

/** CrateDB also lists the fields of objects as columns, named like `meta['id']`. */
export const topColumnsOf = ({ columns }: Pick<TableSummary, "columns">) =>
  columns.filter(({ name }) => !name.endsWith("']"));
