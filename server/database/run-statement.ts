import { connect } from "node:net";
import { DatabaseError, type PoolClient } from "pg";
import { WeirError } from "@/lib/errors";
import type { SqlRequest, SqlResult } from "@/lib/schemas/sql";
import { CappedQuery } from "./capped-query";
import type { Database } from "./database";
import { isAmbiguousAsText } from "./result-cells";
import { onlyReads, tokensOf } from "./statements";

const TIME_LIMIT_MS = 60_000;
const CANCEL_REQUEST_CODE = 80_877_102;

/** Runs one statement that a user typed. It is cancelled when they leave or time runs out. */
export async function runStatement(
  database: Database,
  { sql, maxRows, readOnly }: SqlRequest,
  signal?: AbortSignal,
): Promise<SqlResult> {
  const isRead = onlyReads(sql);
  refuseUnfit(sql, readOnly && !isRead);
  const isCrateDb = (await database.server()).dialect.product === "CrateDB";

  return database.withClient(async (client, discard) => {
    let isOutOfTime = false;
    const cancel = () => {
      discard();
      requestCancel(client);
    };
    const timer = setTimeout(() => {
      isOutOfTime = true;
      cancel();
    }, TIME_LIMIT_MS);
    signal?.addEventListener("abort", cancel);
    // A setting or an open transaction must not pass to the next caller.
    if (!(readOnly || (isCrateDb && isRead))) discard();

    const startedAt = performance.now();
    const isFenced = readOnly && !isCrateDb;
    try {
      if (isFenced) await client.query("BEGIN READ ONLY");
      const query = new CappedQuery(sql, maxRows, (oid) => isCrateDb && isAmbiguousAsText(oid));
      const result = await client.query(query).done;
      if (isFenced) await client.query("ROLLBACK");
      return { ...result, readOnly: isRead, elapsedMs: performance.now() - startedAt };
    } catch (cause) {
      discard();
      if (isOutOfTime) {
        const message = `The statement ran for ${TIME_LIMIT_MS / 1000} s and was cancelled. Narrow it; if it writes, check what it changed.`;
        throw new WeirError("invalid", message, { cause });
      }
      if (!(cause instanceof DatabaseError)) throw cause;
      throw new WeirError("invalid", [cause.message, cause.hint].filter(Boolean).join(". "), {
        cause,
      });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    }
  });
}

function refuseUnfit(sql: string, isForbiddenWrite: boolean): void {
  const tokens = tokensOf(sql);
  const last = tokens.findLastIndex((token) => token !== ";");
  if (last < 0)
    throw new WeirError("invalid", "There is no statement here. Type one, such as SELECT 1.");
  if (sql.includes("\0"))
    throw new WeirError("invalid", "SQL cannot hold a NUL character. Remove it.");
  if (tokens.slice(0, last).includes(";")) {
    throw new WeirError("invalid", "This is more than one statement. Run them one at a time.");
  }
  if (isForbiddenWrite) {
    throw new WeirError(
      "forbidden",
      "This statement could change data, so it is not run as a read. Run it by itself.",
    );
  }
}

/** The protocol cancels through a second connection that names the first. */
function requestCancel(client: PoolClient): void {
  const { host, port, processID, secretKey } = client as PoolClient &
    Record<"processID" | "secretKey", number>;
  const request = Buffer.alloc(16);
  for (const [place, word] of [16, CANCEL_REQUEST_CODE, processID, secretKey].entries()) {
    request.writeInt32BE(word, place * 4);
  }
  const socket = host.startsWith("/") ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
  socket.on("error", () => {}).end(request);
}
