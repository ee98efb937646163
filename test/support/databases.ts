import { afterAll, beforeEach, describe, onTestFinished } from "vitest";
import { Database } from "@/server/database/database";
import { refreshTable } from "@/server/database/ddl";
import { runStatement } from "@/server/database/run-statement";
import { findTable } from "@/server/ingest/destination/table-destination";
import { servers, uniqueName } from "./servers";

/** Declares the same tests for CrateDB and for PostgreSQL. */
export function onEachDatabase(declare) {
  onCrateDb(declare);
  onDatabase("PostgreSQL", servers.postgres, declare);
}

export const onCrateDb = (declare) => onDatabase("CrateDB", servers.cratedb, declare);

function onDatabase(product, server, declare) {
  describe(`on ${product}`, () => {
    beforeEach(({ skip }) => skip(server.missing !== undefined, server.missing));
    const db = testDatabase(product, server);
    afterAll(() => db.database.close());
    declare(db);
  });
}

export function testDatabase(product, { url, adminUrl }) {
  const database = new Database(url ?? "");
  const isCrateDb = product === "CrateDB";
  const sql = async (text) =>
    (await runStatement(database, { sql: text, maxRows: 100_000, readOnly: false })).rows;

  async function drop(name) {
    await database.rows(`DROP TABLE IF EXISTS ${name}`).catch(() => {});
    await database.rows(`DROP VIEW IF EXISTS ${name}`);
    await database.rows(`DROP TABLE IF EXISTS ${name}__rows`);
  }

  /** A name for a table that is dropped when the test ends. */
  function tableName() {
    const name = uniqueName("t");
    onTestFinished(() =>
      drop(name).then(
        () => {},
        () => {},
      ),
    );
    return name;
  }

  return {
    url,
    adminUrl,
    isCrateDb,
    database,
    sql,
    tableName,
    async createTable(columns, options = "") {
      const name = tableName();
      await database.rows(
        `CREATE TABLE ${name} (${columns}) ${isCrateDb ? `CLUSTERED INTO 2 SHARDS ${options}` : ""}`,
      );
      return name;
    },
    /** Cells as the API returns them, with every write visible. */
    async select(columns, table, rest = "ORDER BY 1") {
      const { dialect } = await database.server();
      await refreshTable(
        database,
        await findTable({ database, dialect, id: await database.resolve(table) }),
      );
      return sql(`SELECT ${columns} FROM ${table} ${rest}`);
    },
  };
}
