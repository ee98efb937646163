import { z } from "zod";

export const TableColumn = z.object({
  name: z.string(),
  type: z.string().describe("As the database spells it."),
  nullable: z.boolean(),
});

export const TableSummary = z
  .object({
    name: z.string().describe("`schema.name`."),
    sqlName: z.string().describe("The name as SQL needs it, quoted where it must be."),
    columns: z.array(TableColumn),
    key: z.array(z.string()),
  })
  .meta({ id: "Table" });
export type TableSummary = z.infer<typeof TableSummary>;

export const NewTable = z.strictObject({
  ddl: z.string().min(1).max(262_144).describe("One CREATE TABLE statement."),
});
