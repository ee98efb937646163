// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are job files' variables
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportJob } from "@/lib/job-files/export-job";
import { JobSpec } from "@/lib/schemas/job-spec";
import { ownDataDir } from "@/test/support/own-servers";
import { readJobFile } from "./read-job-file";

function read(text, variables = {}) {
  const path = join(ownDataDir(), "jobs.yaml");
  writeFileSync(path, text);
  return readJobFile(path, variables);
}

const job = (name, rest = {}) => ({
  name,
  source: { topics: ["t"] },
  destination: { type: "table", table: "t" },
  ...rest,
});
const textOf = (...args) => JSON.stringify(job(...args));

test("a file holds a job, a list, or several documents", async () => {
  const jobs = await read(
    `---\n${textOf("a", { $schema: "x.json" })}\n---\n[${textOf("b")}, ${textOf("c")}]\n---\n`,
  );
  expect(jobs.map(({ name }) => name)).toEqual(["a", "b", "c"]);
});

test("variables fill values, and cannot change the structure", async () => {
  const hostile = '"}, {"filter": "${A}';
  const text = textOf("${A}-${EMPTY:-x}-${UNSET:-y}${EMPTY}", {
    transforms: [{ filter: "${HOSTILE}" }, { filter: "$${A} $.a" }],
    maxRecordsPerSecond: "${A}",
  });
  expect(
    await read(`# \${IN_A_COMMENT}\n${text}`, { A: "7", EMPTY: "", HOSTILE: hostile }),
  ).toMatchObject([
    {
      name: "7-x-y",
      transforms: [{ filter: hostile }, { filter: "${A} $.a" }],
      maxRecordsPerSecond: 7,
    },
  ]);
});

test.each([
  [textOf("${ONE}${constructor}"), /needs ONE, constructor/],
  [textOf("${ONE"), /no variable/],
  [textOf("a", { maxRecordsPerSecond: "${RATE:-fast}" }), /maxRecordsPerSecond/],
  [`[${textOf("a")}, {"name": "b"}]`, /Job 2 in .*`source` is missing/],
  ["# nothing", /holds no job/],
  ["&a { name: *a }", /not valid/],
])("%s is refused with the cause", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test.each(["json", "yaml"])("an export as %s reads back the same", async (format) => {
  const transforms = ["'${A}' = '$${B}'", "no", "1e3", "a: b\n# c"].map((filter) => ({ filter }));
  const spec = JobSpec.parse(job("007", { transforms }));
  expect(await read(await exportJob(spec, format).text(), { A: "wrong" })).toEqual([spec]);
});
