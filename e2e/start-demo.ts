import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeDataFolder } from "@/server/demo/database-files";
import { startWeir } from "@/test/support/weir-process";

/** Runs `weir demo --empty` in a folder of its own, until `stop`. */
export async function startDemo(database: string) {
  const dataDir = await mkdtemp(join(tmpdir(), "weir-e2e-"));
  const weir = await startWeir(
    ["demo", "--empty", "--database", database, "--port", "0", "--data-dir", dataDir],
    // Points the same tests at an installed package's weir.js.
    { command: process.env.E2E_WEIR },
  );

  async function stop() {
    await weir.stop();
    await removeDataFolder(dataDir);
  }
  return { url: weir.url, stop };
}
