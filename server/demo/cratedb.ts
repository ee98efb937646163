import { existsSync } from "node:fs";
import { join } from "node:path";
import { WeirError } from "@/lib/errors";
import { type CrateNode, launchCrateNode } from "./cratedb-node";
import { databaseFiles } from "./database-files";
import { findCrateDb } from "./find-cratedb";
import { type Passwords, passwordsIn } from "./passwords";
import { LOOPBACK } from "./ports";
import { type ServerKind, startInFolder } from "./server-folder";
import type { LocalDatabase, StartOptions } from "./types";
import { databaseUser, reachableHome, writeFileAs } from "./unprivileged";

export type LocalCrateDb = LocalDatabase & {
  /** Without a login; requests to it need basic authentication. */
  httpUrl: string;
};

const CRATEDB: ServerKind = {
  name: "CrateDB",
  folder: "cratedb",
  stopSignal: "SIGTERM",
  killSignal: "SIGKILL",
  readyLine: /Node: started$/m,
};

type CrateDbOptions = StartOptions & {
  /**
   * Admits `weir` over HTTP without its password. For the benchmark: CrateDB hashes a password
   * again for every HTTP request, which would be most of the peer's time.
   */
  trustsHttp?: boolean;
};

/** One CrateDB node, on which every login needs its password. */
export function startCrateDb(options: CrateDbOptions): Promise<LocalCrateDb> {
  const { report, signal, trustsHttp = false } = options;
  return startInFolder(CRATEDB, options, async (folder) => {
    const found = await findCrateDb(options);
    if ("missing" in found) {
      throw new WeirError(
        "unavailable",
        `${found.missing} Or set CRATEDB_HOME to an unpacked CrateDB.`,
      );
    }
    const user = await databaseUser();
    const home = await reachableHome(found.home, "bin/crate", user);
    const files = await databaseFiles(folder.dir, user);
    const passwords = passwordsIn(folder.dir);
    const node = { folder, home, files, user, signal, trustsHttp };

    const loginsMarker = join(files, "logins-created");
    if (!existsSync(loginsMarker)) {
      report("Setting up CrateDB");
      await createLogins(node, passwords);
      await writeFileAs(user, loginsMarker, "");
    }

    report("Starting CrateDB");
    const { stop, kill, ports } = await launchCrateNode(node, `admin:${passwords.admin}`);
    const urlOf = (login: keyof Passwords) =>
      `postgres://${login}:${passwords[login]}@${LOOPBACK}:${ports.psql}/doc`;
    const httpUrl = `http://${LOOPBACK}:${ports.http}`;
    return { url: urlOf("weir"), adminUrl: urlOf("admin"), httpUrl, stop, kill };
  });
}

/**
 * CrateDB's one superuser cannot have a password, and whom a node trusts is fixed when it
 * starts. So a first, short-lived node trusts the superuser, and no later one admits it.
 */
async function createLogins(node: CrateNode, passwords: Passwords): Promise<void> {
  const setUp = await launchCrateNode(node, "superuser");
  try {
    for (const [login, rights] of [
      ["weir", "DQL, DML, DDL"],
      ["admin", "ALL PRIVILEGES"],
    ] as const) {
      // An interrupted set-up may have got this far already.
      await setUp.execute(`DROP USER IF EXISTS ${login}`);
      await setUp.execute(`CREATE USER ${login} WITH (password = '${passwords[login]}')`);
      await setUp.execute(`GRANT ${rights} TO ${login}`);
    }
  } finally {
    await setUp.stop();
  }
}
