import { z } from "zod";
import { TableName } from "./job-spec";
import { TopicName } from "./topics";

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

export const ProposalRequest = z.strictObject({
  topic: TopicName,
  table: TableName.optional().describe("Derived from the topic when left out."),
  key: z.array(z.string()).optional().describe("Column names. None means the record's origin."),
});
export type ProposalRequest = z.infer<typeof ProposalRequest>;

export const TableProposal = z
  .object({
    table: z.string(),
    ddl: z.string(),
    exists: z.boolean().describe("A table of this name is there already."),
    sampled: z.int().describe("Records read from both ends of each partition."),
    unreadable: z.int().describe("Sampled records that would be dead letters."),
    columns: z.array(
      z.object({
        name: z.string(),
        type: z.string(),
        field: z.string().nullable().describe("Null for an origin column."),
        example: z.string().nullable(),
        note: z.string().nullable().describe("A rename, a rounding, or why it has this type."),
        canBeKey: z.boolean(),
      }),
    ),
    key: z.array(z.string()),
    suggestedKey: z.array(z.string()).nullable().describe("Unique in the sample."),
    keyCollisions: z.int().describe("Sampled records that another would replace under `key`."),
  })
  .meta({ id: "TableProposal" });
export type TableProposal = z.infer<typeof TableProposal>;

export const NewTable = z.strictObject({
  ddl: z.string().min(1).max(262_144).describe("One CREATE TABLE statement."),
});
