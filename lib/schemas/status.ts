import { z } from "zod";

const Connection = z.object({
  address: z.string().nullable().describe("Null when none is configured."),
  problem: z.string().nullable().describe("Null when it answers."),
});

export const Status = z
  .object({
    version: z.string(),
    kafka: Connection.extend({ brokers: z.int().nullable() }),
    database: Connection.extend({
      product: z.enum(["CrateDB", "PostgreSQL"]).nullable(),
      version: z.string().nullable(),
    }),
    workers: z.int().describe("Workers heard from lately."),
    notice: z
      .string()
      .nullable()
      .describe("Something about this installation that users should know."),
  })
  .meta({ id: "Status" });
export type Status = z.infer<typeof Status>;
