import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";

export interface WeirOptions {
  env?: Record<string, string>;
  cwd?: string;
  /** Another copy's `bin/weir.js`. */
  command?: string;
}

/** Runs the built `weir` command, with none of this process's own settings. */
export function spawnWeir(args: string[], { env, cwd, command }: WeirOptions = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(WEIR_|NODE_ENV)/.test(name));
  const child = spawn(process.execPath, [command ?? resolve("bin/weir.js"), ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env } as NodeJS.ProcessEnv,
  });
  const weir = {
    child,
    stdout: "",
    stderr: "",
    /** The exit code; null after a signal. */
    exited: once(child, "exit").then(([code]) => code as number | null),
    /** Also waits for the end of its output. */
    finished: once(child, "close").then(([code]) => code as number | null),
    async stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return weir.exited;
    },
  };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      weir[stream] += text;
    });
  }
  return weir;
}

/** Starts `weir serve` or `weir demo`, and waits for its address. */
export async function startWeir(args: string[], options: WeirOptions = {}) {
  const weir = spawnWeir(args, options);
  const url = await new Promise<string>((found, fail) => {
    weir.child.stdout.on("data", () => {
      const address = /ready at (\S+)\n/.exec(weir.stdout)?.[1];
      if (address) found(address);
    });
    void weir.finished.then(() =>
      fail(new Error(`weir ended early:\n${weir.stdout}${weir.stderr}`)),
    );
  });
  return Object.assign(weir, { url });
}
