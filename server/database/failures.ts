import { DatabaseError } from "pg";
import { isWeirError, messageOf, WeirError } from "@/lib/errors";
import { abbreviate } from "@/lib/values/misfit";

// CrateDB reports nearly everything as XX000, so its messages are all there is to go by.
const CRATEDB_BAD_ROW =
  /must not be null|Failed CONSTRAINT|immense term|DocValuesField .* too large|Cannot cast (value|object element)|Cannot add column|exceeds allowed range|can not write type|For input string|Failed to validate (ip|geo point)|Cannot convert .* to geo_shape|Invalid UUID|UUID string too large|vector dimensions|id is too long/i;
const CRATEDB_OUTAGE =
  /primary shard is not active|no such shard|Job killed|rejected execution|master not discovered|no master|node (is )?(closed|not connected|disconnected)|shards? .*not available/i;
const CRATEDB_OVERLOAD = /breaker would use|Data too large/i;
const CRATEDB_NO_RIGHT = /Missing '\w+' privilege|is not authorized/;
const CRATEDB_CLOSED = /currently closed/;
const CRATEDB_BLOCKED = /blocked by:|doesn't support or allow (INSERT|UPDATE|ALTER)/;

const POSTGRES_BAD_ROW = /^(22|23|21000|54000)/;
const POSTGRES_OUTAGE = /^(08|40|53|57|58|25006|55P03)/;

function answerIn(error: unknown): DatabaseError | null {
  const cause = isWeirError(error) ? error.cause : error;
  return cause instanceof DatabaseError ? cause : null;
}

/** The database's own words for a failure, without Weir's advice. */
export function databaseMessageOf(error: unknown): string {
  return abbreviate(messageOf(answerIn(error) ?? error), 500).replace(/\.$/, "");
}

/** The SQLSTATE, when it was the database that answered. */
export const sqlStateOf = (error: unknown) => answerIn(error)?.code;

/** Only a recognised message may make a dead letter. */
export function isBadRow(error: unknown): boolean {
  const answer = answerIn(error);
  if (!answer) return false;
  return POSTGRES_BAD_ROW.test(answer.code ?? "") || CRATEDB_BAD_ROW.test(answer.message);
}

/** An ALTER TABLE failed over a column's own name or type, or because it is there already. */
export function isRefusedColumn(error: unknown): boolean {
  const { code = "", message = "" } = answerIn(error) ?? {};
  return (
    /^(42701|42602|42601|54011|22)/.test(code) ||
    /already has a column|Invalid column name|Limit of (total columns|mapping depth)|Statement exceeds/i.test(
      message,
    )
  );
}

/** The statement needs more memory than the database will give it. */
export const isOverload = (error: unknown) => CRATEDB_OVERLOAD.test(answerIn(error)?.message ?? "");

export interface Login {
  address: string;
  user: string;
}

/** Gives a driver's error the kind that picks the next move, and a remedy. */
export function explainFailure(cause: unknown, { address, user }: Login): WeirError {
  if (isWeirError(cause)) return cause;
  const failure = (kind: WeirError["kind"], message: string) =>
    new WeirError(kind, message, { cause });
  const said = databaseMessageOf(cause);
  const code = sqlStateOf(cause);

  if (code === undefined) return explainConnectionFailure(cause, address);
  if (code.startsWith("28")) {
    return failure(
      "refused",
      `The database at ${address} refused the login "${user}" (${said}). Check the user and password in WEIR_DATABASE_URL.`,
    );
  }
  if (code === "3D000") {
    return failure(
      "refused",
      `The server at ${address} says: ${said}. Check the name after the last slash in WEIR_DATABASE_URL.`,
    );
  }
  // First, because these messages quote the row, which may hold any of the other phrases.
  if (isBadRow(cause)) return failure("invalid", `The database says: ${said}.`);
  if (code === "42501" || CRATEDB_NO_RIGHT.test(said)) {
    return failure("refused", `The database says: ${said}. Grant that right to "${user}".`);
  }
  if (CRATEDB_CLOSED.test(said))
    return failure("conflict", `The database says: ${said}. Open the table.`);
  if (CRATEDB_BLOCKED.test(said)) {
    return failure(
      "unavailable",
      `The database is blocking writes (${said}). Check its disk space and the table's blocks settings.`,
    );
  }
  if (POSTGRES_OUTAGE.test(code) || CRATEDB_OUTAGE.test(said) || isOverload(cause)) {
    return failure(
      "unavailable",
      `The database at ${address} cannot do this now (${said}). Check its health and disk space.`,
    );
  }
  if (code === "42P01" || code === "3F000") {
    return failure(
      "not-found",
      `The database says: ${said}. Create it, or grant "${user}" rights on it.`,
    );
  }
  return failure(code.startsWith("42") ? "invalid" : "internal", `The database says: ${said}.`);
}

function explainConnectionFailure(cause: unknown, address: string): WeirError {
  const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
  const said = messageOf(cause) || code;
  if (/password must be/.test(said)) {
    const message = `The database at ${address} asks for a password. Add it to WEIR_DATABASE_URL, as postgres://user:password@host/database.`;
    return new WeirError("refused", message, { cause });
  }
  if (/certificate|does not support SSL/i.test(said)) {
    const message = `TLS to the database at ${address} failed (${said}). Check sslmode and sslrootcert in WEIR_DATABASE_URL.`;
    return new WeirError("refused", message, { cause });
  }
  const symptom = SYMPTOMS[code] ?? said;
  const message = `The database at ${address} does not answer (${symptom}). Check that it is running, and that WEIR_DATABASE_URL names its PostgreSQL port.`;
  return new WeirError("unavailable", message, { cause });
}

const SYMPTOMS: Record<string, string> = {
  ECONNREFUSED: "connection refused",
  ECONNRESET: "connection lost",
  EPIPE: "connection lost",
  ENOTFOUND: "no such host",
  EAI_AGAIN: "the host's name could not be looked up",
};
