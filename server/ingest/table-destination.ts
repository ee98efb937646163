import { isDeepStrictEqual } from "node:util";
import { kindOf, messageOf, WeirError } from "@/lib/errors";
import type { JobSpec } from "@/lib/schemas/job-spec";
import type { Database } from "@/server/database/database";
import { createTableIfMissing } from "@/server/database/ddl";
import type { Dialect } from "@/server/database/dialect";
import { displayName, type Table, type TableId } from "@/server/database/table";
import { TableWriter } from "@/server/database/table-writer";
import type { KafkaRecord } from "@/server/kafka/types";
import type { Logger } from "@/server/logger";
import { BatchMapper } from "./batch-mapper";
import { defineTable } from "./define-table";
import { type Survey, survey } from "./documents";
import { inferColumns } from "./infer-columns";
import { hasOrigin, isOriginKey, misdeclaredOriginColumn, notOlder } from "./origin";
import { keyOf } from "./table-key";

/** Someone may alter or replace the table, and CrateDB would convert values without a word. */
const CATALOG_MAX_AGE_MS = 5000;

/** A table as it was at one moment, with the mapper and the writer made for it. */
export interface TableVersion {
  table: Table;
  key: string[];
  mapper: BatchMapper;
  writer: TableWriter;
}

/** A job's table as it changes. All of a worker's tasks share one. */
export class TableDestination {
  private version: TableVersion | null = null;
  private readAt = -Infinity;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly dialect: Dialect,
    readonly id: TableId,
    private spec: JobSpec["destination"],
    private readonly log: Logger,
  ) {}

  /** The spec, with the columns that were inferred since. */
  get settledSpec(): JobSpec["destination"] {
    return this.spec;
  }

  /** Null while the table has never been seen; once it has, losing it is an error. */
  async current(): Promise<TableVersion | null> {
    const isFresh = () => this.version && performance.now() - this.readAt < CATALOG_MAX_AGE_MS;
    return isFresh()
      ? this.version
      : this.inTurn(async () => (isFresh() ? this.version : this.reread()));
  }

  /** Creates a missing table from the sample, and notes which field fills which column. */
  async settle(sample: Survey): Promise<TableVersion | null> {
    return this.inTurn(async () => {
      if (!(await this.reread())) {
        if (sample.documents.length === 0) return null;
        await createTableIfMissing(
          this.database,
          defineTable(this.id, sample, this.spec, this.dialect.limits),
        );
        this.log.info({ table: displayName(this.id) }, "table created");
      }
      return this.reread(sample);
    });
  }

  /** Adds the columns that these records need, then reads the table as every worker will see it. */
  async addColumnsFor(records: KafkaRecord[]): Promise<TableVersion | null> {
    const sample = survey(records, this.spec.ignore);
    const missingFrom = (version: TableVersion | null) =>
      inferColumns(
        sample.fields,
        version?.table.columns ?? [],
        this.spec.columns ?? [],
        this.dialect.limits,
      ).additions;

    return this.inTurn(async () => {
      const additions = missingFrom(await this.reread());
      if (additions.length === 0) return this.version;
      const paths = additions.map(({ path }) => path.join("."));
      try {
        await this.database.rows(this.dialect.addColumnsSql(this.id, additions));
        this.log.info({ table: displayName(this.id), columns: paths }, "columns added");
      } catch (error) {
        // Unless another worker got there first.
        const isUnchanged = missingFrom(await this.reread()).length === additions.length;
        if (isUnchanged) throw this.cannotAdd(paths, error);
      }
      return this.reread(sample);
    });
  }

  gone(): WeirError {
    return new WeirError(
      "not-found",
      `The table ${displayName(this.id)} is gone, or "${this.database.login.user}" may no longer see it. Restore it; to load a new table from the start, use a new job.`,
    );
  }

  private cannotAdd(paths: string[], cause: unknown): unknown {
    if (kindOf(cause) === "unavailable") return cause;
    return new WeirError(
      kindOf(cause),
      `Records bring new fields, but ${displayName(this.id)} would not take the columns ${paths.join(", ")}. ${messageOf(cause)} Or set destination.newFields to ignore or dead-letter.`,
      { cause },
    );
  }

  private async reread(sample?: Survey): Promise<TableVersion | null> {
    const table = await this.database.describeTable(this.id);
    if (!table && this.version) throw this.gone();
    if (!table) return null;

    if (sample) {
      const known = this.spec.columns ?? [];
      const { specs } = inferColumns(sample.fields, table.columns, known, this.dialect.limits);
      const exists = (name: string) => table.columns.some((column) => column.name === name);
      this.spec = {
        ...this.spec,
        columns: specs.filter((spec) => known.includes(spec) || exists(spec.name)),
      };
    }
    if (sample || !this.version || !isDeepStrictEqual(table, this.version.table)) {
      this.version = this.versionOf(table);
    }
    this.readAt = performance.now();
    return this.version;
  }

  private versionOf(table: Table): TableVersion {
    const misdeclared = misdeclaredOriginColumn(table);
    if (misdeclared) {
      throw new WeirError(
        "invalid",
        `Weir keeps each row's origin in \`${misdeclared}\`, but in ${displayName(table)} that column has another type. Rename it, or give it the type that Weir proposes.`,
      );
    }
    const key = keyOf(table, this.spec);
    const keysAreDistinct = isOriginKey(key);
    const guard = hasOrigin(table) && !keysAreDistinct ? notOlder : null;
    // An upsert sets every column that it names, and an ignored one may be filled by someone else.
    const columns = table.columns.filter(
      ({ name }) => key.includes(name) || !this.spec.ignore?.includes(name),
    );
    const written = { ...table, columns };
    return {
      table,
      key,
      mapper: new BatchMapper(written, key, this.spec),
      writer: new TableWriter(this.database, this.dialect, written, {
        key,
        guard,
        keysAreDistinct,
      }),
    };
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }
}
