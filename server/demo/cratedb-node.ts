import { totalmem } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { WeirError } from "@/lib/errors";
import { LOOPBACK, startOnPorts } from "./ports";
import type { ServerFolder } from "./server-folder";
import { launchServer } from "./server-process";
import { type SystemUser, writeFileAs } from "./unprivileged";

export type CrateNode = {
  folder: ServerFolder;
  home: string;
  files: string;
  user: SystemUser | undefined;
  signal: AbortSignal | undefined;
  trustsHttp: boolean;
};

/** Who Weir is to the node: the trusted superuser, or "name:password". */
type Login = "superuser" | `${string}:${string}`;
type Ports = Record<"psql" | "http" | "transport", number>;

const STATEMENT_WITHIN_MS = 30_000;
const TABLES_WITHIN_MS = 30_000;

const LOGGING = `appender.out.type = Console
appender.out.name = out
appender.out.layout.type = PatternLayout
appender.out.layout.pattern = %d %p %c{1}: %m%n
rootLogger.level = info
rootLogger.appenderRef.out.ref = out
`;

/** Runs bin/crate until it answers `login`. It admits the superuser only when that is the login. */
export function launchCrateNode(node: CrateNode, login: Login) {
  const { folder, home, files, user, signal } = node;
  const config = join(files, "config");
  return startOnPorts(folder.dir, ["psql", "http", "transport"], async (ports) => {
    await writeFileAs(user, join(config, "crate.yml"), stringify(settingsOf(node, ports, login)));
    await writeFileAs(user, join(config, "log4j2.properties"), LOGGING);
    const execute = (statement: string) => post(ports.http, login, statement, signal);
    const giveUpOnTablesAt = Date.now() + TABLES_WITHIN_MS;
    const server = await launchServer(folder, {
      command: join(home, "bin", "crate"),
      // The script passes its arguments through `eval`, which would mangle the path itself.
      args: ["-Cpath.conf=$CONFIG_DIR"],
      cwd: files,
      env: {
        CONFIG_DIR: config,
        CRATE_HEAP_SIZE: `${login === "superuser" ? 512 : heapMegabytes()}m`,
        CRATE_DISABLE_GC_LOGGING: "1",
      },
      user,
      signal,
      answers: () => hasRecovered(execute, giveUpOnTablesAt),
    });
    return { ...server, ports, execute };
  });
}

/** A node listens before it has read its logins and tables. One damaged table is no bar. */
async function hasRecovered(execute: (sql: string) => Promise<number>, giveUpOnTablesAt: number) {
  try {
    const unreadTables = await execute("SELECT 1 FROM sys.health WHERE health = 'RED'");
    return unreadTables === 0 || Date.now() > giveUpOnTablesAt;
  } catch {
    return false;
  }
}

/** 2 GB, or a quarter of the memory on a small machine or in a small container. */
function heapMegabytes(): number {
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(512, Math.min(2048, Math.floor(memoryBytes / 4 / 2 ** 20)));
}

function settingsOf({ files, trustsHttp }: CrateNode, ports: Ports, login: Login) {
  return {
    "cluster.name": "weir",
    "node.name": "local",
    "discovery.type": "single-node",
    "network.host": LOOPBACK,
    "psql.port": ports.psql,
    "http.port": ports.http,
    "transport.tcp.port": ports.transport,
    "path.data": join(files, "data"),
    "path.logs": join(files, "logs"),
    // No usage reports to CrateDB's makers.
    "udc.enabled": false,
    // A laptop's nearly full disk would otherwise make every table read-only.
    "cluster.routing.allocation.disk.threshold_enabled": false,
    "auth.host_based.enabled": true,
    ...(trustsHttp && {
      "auth.host_based.config.0": { user: "weir", protocol: "http", method: "trust" },
    }),
    "auth.host_based.config.1":
      login === "superuser"
        ? { user: "crate", protocol: "http", method: "trust" }
        : { method: "password" },
  };
}

/** Returns the row count. Over HTTP, as only server/database speaks PostgreSQL's protocol. */
async function post(port: number, login: Login, statement: string, signal?: AbortSignal) {
  const timeout = AbortSignal.timeout(STATEMENT_WITHIN_MS);
  const response = await fetch(`http://${LOOPBACK}:${port}/_sql`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      authorization: `Basic ${btoa(login === "superuser" ? "crate:" : login)}`,
    },
    body: JSON.stringify({ stmt: statement }),
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  });
  const reply = await response.text();
  if (response.ok) return Number(JSON.parse(reply).rowcount);
  throw new WeirError(
    "unavailable",
    `CrateDB refused to be set up (${reply}). Check CRATEDB_HOME if it is set, then try again.`,
  );
}
