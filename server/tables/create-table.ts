import { messageOf, WeirError } from "@/lib/errors";
import type { TableSummary } from "@/lib/schemas/tables";
import type { Database } from "@/server/database/database";
import { listTables } from "@/server/database/list-tables";
import { runStatement } from "@/server/database/run-statement";
import { tableCreatedBy } from "@/server/database/statements";
import { displayName } from "@/server/database/table";

/** Runs DDL that the user may have edited, and returns the table that it made. */
export async function createTable(database: Database, ddl: string): Promise<TableSummary> {
  const created = tableCreatedBy(ddl);
  if (!created) {
    throw new WeirError(
      "invalid",
      "This is not a CREATE TABLE statement. Run other statements on the SQL page.",
    );
  }
  await runStatement(database, { sql: ddl, maxRows: 1, readOnly: false }).catch(
    (error: unknown) => {
      // The usual slip when the key of a proposed table is edited by hand.
      const column = /non primary key column '(.+?)' in PARTITIONED BY/.exec(messageOf(error))?.[1];
      if (column === undefined) throw error;
      throw new WeirError(
        "invalid",
        `A partitioned table's key must include \`${column}\`. Add it to PRIMARY KEY, or turn partitions off.`,
      );
    },
  );

  const schema = created.schema ?? (await database.server()).defaultSchema;
  const name = displayName({ schema, name: created.name });
  const table = (await listTables(database)).find((candidate) => candidate.name === name);
  if (table) return table;
  throw new WeirError(
    "not-found",
    `The statement ran, but ${name} cannot be seen. Check the login's rights on it.`,
  );
}
