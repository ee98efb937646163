import { z } from "zod";
import { JobSpec } from "@/lib/schemas/job-spec";

type Schema = z.core.JSONSchema.BaseSchema;

const WITH_VARIABLE: Schema = { type: "string", pattern: "\\$\\{[A-Za-z_]" };

const FileJob = z
  .strictObject({
    $schema: z.string().optional().describe("Where an editor finds this schema. Weir ignores it."),
    ...JobSpec.shape,
  })
  .meta({ id: "Job" });

/** Describes one document of a job file: a job, or a list of them. */
export function jobFileSchema(): Record<string, unknown> {
  return z.toJSONSchema(z.union([FileJob, z.array(FileJob)]).meta({ title: "Weir job file" }), {
    io: "input",
    // The draft that editors know best.
    target: "draft-7",
    override: ({ jsonSchema }) => allowVariable(jsonSchema),
  });
}

/** An editor sees a value before its variables are substituted. */
function allowVariable(schema: Schema): void {
  const isFreeText =
    schema.type === "string" && !schema.pattern && !schema.enum && schema.maxLength !== 1;
  if (isFreeText || !["string", "integer", "number", "boolean"].includes(String(schema.type)))
    return;
  const { description, default: fallback, ...rule } = schema;
  for (const key of Object.keys(rule)) delete schema[key];
  schema.anyOf = [rule, WITH_VARIABLE];
}
