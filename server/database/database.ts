import {
  Client,
  type ClientConfig,
  DatabaseError,
  Pool,
  type PoolClient,
  type QueryResultRow,
} from "pg";
import { messageOf, WeirError } from "@/lib/errors";
import { cratedb } from "./cratedb-dialect";
import type { Dialect } from "./dialect";
import { explainFailure, isBadRow, type Login } from "./failures";
import { postgres } from "./postgres-dialect";
import type { Table, TableId } from "./table";

const CONNECT_TIMEOUT_MS = 5000;
/** CrateDB waits 60 s for a missing shard before it says so, whatever `statement_timeout` is. */
const ANSWER_TIMEOUT_MS = 75_000;

export interface Server {
  dialect: Dialect;
  version: string;
  defaultSchema: string;
}

/** On the pool, this time-out would also cut short the wait for a free connection. */
class ImpatientClient extends Client {
  constructor(config?: ClientConfig) {
    super({ ...config, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
    // A lost connection also fails its query, which is where it is handled.
    this.on("error", () => {});
  }
}

/** Connections to one CrateDB or PostgreSQL. Every failure is a `WeirError`. */
export class Database {
  readonly login: Login;
  private readonly pool: Pool;
  private readonly busy = new Set<PoolClient>();
  private identified: Server | undefined;

  constructor(url: string, maxConnections = 8) {
    // `pg` treats these modes as verify-full, with a warning of several lines.
    const connectionString = url.replace(/(?<=[?&]sslmode=)(prefer|require|verify-ca)\b/, (mode) =>
      url.includes("uselibpqcompat") ? mode : "verify-full",
    );
    this.login = loginOf(connectionString);
    this.pool = new Pool({
      connectionString,
      Client: ImpatientClient,
      application_name: "weir",
      keepAlive: true,
      max: maxConnections,
      idleTimeoutMillis: 300_000,
    });
    this.pool.on("error", () => {});
  }

  /** Asks the server which product it is, once. */
  async server(): Promise<Server> {
    return this.identified ?? this.identify();
  }

  async identify(): Promise<Server> {
    const { rows } = await this.withClient(
      (client) => client.query("SELECT version() AS version, current_schema AS schema"),
      CONNECT_TIMEOUT_MS,
    );
    const [product, version = ""] = String(rows[0].version).split(" ");
    const dialect = product === "CrateDB" ? cratedb : postgres;
    this.identified = { dialect, version, defaultSchema: rows[0].schema ?? "public" };
    return this.identified;
  }

  async rows<Row extends QueryResultRow>(sql: string, values?: unknown[]): Promise<Row[]> {
    const result = await this.withClient((client) => client.query<Row>(sql, values));
    return result.rows;
  }

  /** `name` or `schema.name`, as a spec has it. */
  async resolve(name: string): Promise<TableId> {
    const dot = name.indexOf(".");
    if (dot >= 0) return { schema: name.slice(0, dot), name: name.slice(dot + 1) };
    return { schema: (await this.server()).defaultSchema, name };
  }

  async describeTable(id: TableId): Promise<Table | null> {
    return (await this.server()).dialect.describeTable(this, id);
  }

  /** Lends one connection, which is closed afterwards if `use` discards it or leaves it in doubt. */
  async withClient<T>(
    use: (client: PoolClient, discard: () => void) => Promise<T>,
    timeoutMs = ANSWER_TIMEOUT_MS,
  ): Promise<T> {
    const client = await this.pool.connect().catch((error: unknown) => {
      throw explainFailure(error, this.login);
    });
    this.busy.add(client);
    const timer = setTimeout(() => sever(client, `no answer in ${timeoutMs / 1000} s`), timeoutMs);
    let isReusable = true;
    const discard = () => {
      isReusable = false;
    };
    try {
      return await use(client, discard);
    } catch (error) {
      if (!isBadRow(error)) discard();
      throw error instanceof DatabaseError || isLost(client)
        ? explainFailure(error, this.login)
        : error;
    } finally {
      clearTimeout(timer);
      this.busy.delete(client);
      client.release(!isReusable);
    }
  }

  /** Abandons statements that are still running. */
  async close(): Promise<void> {
    const ended = this.pool.end();
    for (const client of this.busy) sever(client, "Weir closed the connection");
    await ended;
  }
}

function loginOf(connectionString: string): Login {
  try {
    const { host, port, user = "" } = new Client({ connectionString });
    return { address: `${host}:${port}`, user };
  } catch (error) {
    throw new WeirError(
      "invalid",
      `WEIR_DATABASE_URL cannot be used (${messageOf(error)}). Write % in a password as %25, and check any file that it names.`,
    );
  }
}

const isLost = ({ connection }: PoolClient) =>
  !connection.stream.readable || !connection.stream.writable;

function sever(client: PoolClient, reason: string): void {
  client.connection.stream.destroy(new Error(reason));
}

export function noDatabase(): WeirError {
  return new WeirError(
    "invalid",
    "No database is configured. Set WEIR_DATABASE_URL, such as postgres://crate@localhost:5432/doc.",
  );
}
