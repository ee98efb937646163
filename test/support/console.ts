import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ownDataDir } from "./own-servers";
import { servers } from "./servers";
import { spawnWeir, startWeir } from "./weir-process";

export const connectionsTo = (databaseUrl, { brokers } = servers.kafka) => ({
  WEIR_KAFKA_BROKERS: brokers.join(),
  WEIR_DATABASE_URL: databaseUrl,
});

/** The built `weir serve`, killed when the test ends. `api` returns the body with its `status`. */
export async function serveConsole(env, dataDir = ownDataDir(), options = {}) {
  const weir = await startWeir(["serve", "--port", "0", "--data-dir", dataDir], {
    env,
    ...options,
  });
  onTestFinished(() => weir.stop("SIGKILL").then(() => {}));

  async function api(path, body, method = body ? "POST" : "GET") {
    const response = await fetch(`${weir.url}/api/${path}`, {
      method,
      body: body && JSON.stringify(body),
    });
    return { ...(await response.json()), status: response.status };
  }
  const workerPids = () =>
    [...weir.stderr.matchAll(/"workerPid":(\d+)/g)].map(([, pid]) => Number(pid));
  return Object.assign(weir, { api, workerPids, dataDir });
}

/** The built `weir run` on a job, or on the text of a file. */
export function runJobFile(job, env, ...flags) {
  const file = join(ownDataDir(), "job.json");
  writeFileSync(file, typeof job === "string" ? job : JSON.stringify(job));
  const weir = spawnWeir(["run", file, ...flags], { env });
  onTestFinished(() => weir.stop("SIGKILL").then(() => {}));
  return weir;
}
