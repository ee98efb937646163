import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { connectionsTo, serveConsole } from "./support/console";
import { PATIENTLY, specFor } from "./support/jobs";
import { ownDataDir } from "./support/own-servers";
import { servers, uniqueName } from "./support/servers";

const npm = async (cwd, ...args) => (await promisify(execFile)("npm", args, { cwd })).stdout;

test("the packed tarball, installed elsewhere, serves pages and runs a job", async () => {
  const project = ownDataDir();
  const tarball = (await npm(".", "pack", "--ignore-scripts", "--pack-destination", project))
    .trim()
    .split("\n")
    .at(-1);
  writeFileSync(join(project, "package.json"), "{}");
  await npm(project, "install", "--prefer-offline", `./${tarball}`);

  const command = join(project, "node_modules", ".bin", "weir");
  const { api, url } = await serveConsole(connectionsTo(servers.postgres.url), ownDataDir(), {
    command,
    cwd: project,
  });
  expect(await (await fetch(`${url}/jobs`)).text()).toContain("Weir");

  const name = uniqueName("packed");
  await api("topics", { name });
  await api(`topics/${name}/records`, { records: [{ value: '{"id":7}' }] });
  await api("jobs", specFor(name, name));
  await expect
    .poll(() => api("sql", { sql: `SELECT id FROM ${name}` }), PATIENTLY)
    .toMatchObject({ rows: [["7"]] });
}, 300_000);
