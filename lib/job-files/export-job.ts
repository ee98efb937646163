import { stringify } from "yaml";
import type { FileFormat } from "@/lib/schemas/job-files";
import type { JobSpec } from "@/lib/schemas/job-spec";
import { escapeVariables } from "./variables";

export function exportJob(spec: JobSpec, format: FileFormat): File {
  const document = escapeVariables(spec);
  const text =
    format === "json"
      ? `${JSON.stringify(document, null, 2)}\n`
      : stringify(document, { lineWidth: 0 });
  return new File([text], `${spec.name}.${format}`, { type: `application/${format}` });
}
