import { z } from "zod";

export const SqlRequest = z.strictObject({
  sql: z.string().min(1).max(262_144).describe("One statement."),
  maxRows: z.int().min(1).max(100_000).default(10_000),
  readOnly: z.boolean().default(false).describe("Refuse a statement that could change anything."),
});
export type SqlRequest = z.infer<typeof SqlRequest>;

export const SqlColumn = z.object({
  name: z.string(),
  type: z.string(),
  kind: z.enum(["number", "time", "boolean", "text", "json"]),
});
export type SqlColumn = z.infer<typeof SqlColumn>;

export const SqlCell = z
  .union([z.null(), z.boolean(), z.number(), z.string()])
  .describe(
    "BIGINT and NUMERIC travel as strings, so no digit is lost. Times are ISO 8601; objects and arrays are JSON text.",
  );
export type SqlCell = z.infer<typeof SqlCell>;

export const SqlResult = z
  .object({
    columns: z.array(SqlColumn),
    rows: z.array(z.array(SqlCell)),
    truncated: z.boolean().describe("There are more rows than were sent."),
    command: z.string().describe("The database's own summary, such as `INSERT 0 3`."),
    readOnly: z.boolean().describe("The statement only reads, so it is safe to repeat."),
    elapsedMs: z.number(),
  })
  .meta({ id: "SqlResult" });
export type SqlResult = z.infer<typeof SqlResult>;
