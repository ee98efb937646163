import { z } from "zod";

export const JobEvent = z
  .object({
    at: z.number().describe("Milliseconds since 1970."),
    kind: z.enum([
      "created",
      "edited",
      "paused",
      "resumed",
      "halted",
      "rebalanced",
      "schema",
      "field-missing",
      "field-back",
      "retention",
      "redrive",
      "reload",
      "moved",
    ]),
    message: z.string(),
    field: z.string().optional().describe("For `field-missing` and `field-back`."),
  })
  .meta({ id: "JobEvent" });
export type JobEvent = z.infer<typeof JobEvent>;
