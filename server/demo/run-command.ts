import { type SpawnOptions, spawn } from "node:child_process";
import { basename } from "node:path";

export type CommandOptions = Pick<SpawnOptions, "cwd" | "env" | "uid" | "gid" | "signal"> & {
  input?: string;
};

const ERROR_LINE = /ERROR|FATAL|PANIC|Exception|[Ee]rror\b/;

/** The line of a program's output that best says why it failed. */
export function causeInOutput(output: string): string {
  const lines = output
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("at "));
  const cause =
    lines.findLast((line) => line.startsWith("Caused by: ")) ??
    lines.find((line) => /^[\w.]+(Exception|Error): /.test(line)) ??
    lines.find((line) => ERROR_LINE.test(line)) ??
    lines.at(-1) ??
    "it printed nothing";
  return cause
    .replace(/^Caused by: /, "")
    .replace(/\.$/, "")
    .slice(0, 400);
}

/** Runs a program to its end and returns all that it printed. An abort waits for it to exit. */
export function runCommand(
  command: string,
  args: string[],
  { input, ...options }: CommandOptions = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { ...options, stdio: "pipe" });
    let output = "";
    let spawnError: Error | undefined;
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
      });
    }
    // A program that exits without reading its input is reported by its exit code.
    child.stdin.on("error", () => {}).end(input);
    child.on("error", (error) => {
      spawnError = error;
    });
    child.on("close", (code) => {
      if (options.signal?.aborted) reject(options.signal.reason);
      else if (spawnError) reject(spawnError);
      else if (code === 0) resolve(output);
      else reject(new Error(`${basename(command)} failed: ${causeInOutput(output)}`));
    });
  });
}

export function succeeds(command: string, args: string[], options?: CommandOptions) {
  return runCommand(command, args, options).then(
    () => true,
    () => false,
  );
}
