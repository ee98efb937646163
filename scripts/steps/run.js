import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export const readJson = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * Runs a program in the checkout and returns its exit code. A stop signal is passed on to it,
 * and ends this process once the program has gone. With `quiet`, only a failure shows its output.
 */
export async function run(command, args, { env, quiet = false, shell = false } = {}) {
  const child = spawn(command, args, {
    cwd: root,
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", ...env },
    stdio: quiet ? ["ignore", "pipe", "pipe"] : "inherit",
    shell,
  });
  const output = [];
  child.stdout?.on("data", (chunk) => output.push(chunk));
  child.stderr?.on("data", (chunk) => output.push(chunk));

  let stoppedBy;
  const passOn = (signal) => {
    stoppedBy = signal;
    child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  const [code] = await once(child, "close");
  for (const signal of STOP_SIGNALS) process.off(signal, passOn);

  if (stoppedBy) process.exit(128 + constants.signals[stoppedBy]);
  if (code !== 0) process.stderr.write(Buffer.concat(output));
  return code ?? 1;
}

/** Runs an installed package's command directly: npx would not pass signals on. */
export function runTool(packageName, args, options) {
  const folder = join("node_modules", packageName);
  const { bin } = readJson(join(folder, "package.json"));
  const script = typeof bin === "string" ? bin : Object.values(bin)[0];
  return run(process.execPath, [join(root, folder, script), ...args], options);
}

/** Ends the script with a failure's own sentence, which a stack trace would only bury. */
export function exitWith(error) {
  console.error(error.message);
  process.exit(1);
}
