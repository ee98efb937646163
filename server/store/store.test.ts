import { expect, test } from "vitest";
import { JobSpec } from "@/lib/schemas/job-spec";
import { ownDataDir } from "@/test/support/own-servers";
import { JobStore } from "./job-store";
import { MIGRATIONS } from "./migrations/all";
import { openStore } from "./store";

const spec = JobSpec.parse({
  name: "a",
  source: { topics: ["t"] },
  destination: { type: "table", table: "t" },
});
const later = [...MIGRATIONS, "ALTER TABLE jobs ADD COLUMN note TEXT"];

test("a later version migrates the store and keeps its jobs; an earlier one refuses it", () => {
  const dataDir = ownDataDir();
  const first = openStore(dataDir);
  new JobStore(first).add(spec);
  first.close();

  const migrated = openStore(dataDir, later);
  expect(new JobStore(migrated).get("a").spec).toEqual(spec);
  migrated.close();
  expect(() => openStore(dataDir)).toThrow(/Upgrade Weir/);
});

test("a migration that fails half way leaves the store as it was", () => {
  const dataDir = ownDataDir();
  expect(() => openStore(dataDir, [...MIGRATIONS, "DROP TABLE jobs; nonsense"])).toThrow(
    /cannot be opened/,
  );
  const store = openStore(dataDir);
  expect(new JobStore(store).list()).toEqual([]);
  store.close();
});

test("a data folder has one console at a time", () => {
  const dataDir = ownDataDir();
  const store = openStore(dataDir);
  expect(() => openStore(dataDir)).toThrow(/Another Weir/);
  store.close();
});

test("a halt from an earlier run does not stop the next", () => {
  const jobs = new JobStore(openStore(ownDataDir()));
  jobs.add(spec);
  const { runId } = jobs.get("a");
  jobs.replaceSpec(spec, 1);
  expect(jobs.halt(runId, "late")).toBe(false);
  expect(jobs.get("a")).toMatchObject({ revision: 2, haltReason: null });
});
