import { isDeepStrictEqual } from "node:util";
import { kindOf, messageOf, WeirError } from "@/lib/errors";
import type { JobSpec } from "@/lib/schemas/job-spec";
import type { JobEvent } from "@/lib/schemas/timeline";
import { abbreviate } from "@/lib/values/misfit";
import type { Database } from "@/server/database/database";
import { createTableIfMissing } from "@/server/database/ddl";
import type { Dialect } from "@/server/database/dialect";
import { isRefusedColumn } from "@/server/database/failures";
import { displayName, type NewColumn, type Table, type TableId } from "@/server/database/table";
import { inferColumns } from "@/server/ingest/mapping/infer-columns";
import type { DocumentReader } from "@/server/ingest/shapes/document-reader";
import { type Survey, survey } from "@/server/ingest/shapes/survey";
import type { KafkaRecord } from "@/server/kafka/types";
import { Turns } from "@/server/turns";
import { defineTable, keyedPart } from "./define-table";
import { behindView, ensureLiveView } from "./live-view";
import { settleColumns } from "./settle-spec";
import { imagineColumns, imagineTable, type TableVersion, versionOf } from "./table-version";

/** Someone may alter or replace the table, and CrateDB would convert values without a word. */
const CATALOG_MAX_AGE_MS = 5000;

export type Note = (event: Omit<JobEvent, "at">) => void;

export interface Place {
  database: Database;
  dialect: Dialect;
  /** As the user knows it, which may be a view. */
  id: TableId;
}

/** The table that holds the rows, if it exists. */
export async function findTable({ database, id }: Place): Promise<Table | null> {
  return (await database.describeTable(id)) ?? database.describeTable(behindView(id));
}

export const idToCreate = ({ id }: Place, spec: JobSpec) =>
  spec.source.tombstones === "delete" ? behindView(id) : id;

export function tableGone({ id, database }: Place): WeirError {
  return new WeirError(
    "not-found",
    `The table ${displayName(id)} is gone, or "${database.login.user}" may no longer see it. Restore it; to load a new table from the start, use a new job.`,
  );
}

/** A job's table as it changes. All of a worker's tasks share one. */
export class TableDestination {
  private version: TableVersion | null = null;
  private readAt = -Infinity;
  private readonly turns = new Turns();

  constructor(
    private readonly place: Place,
    /** Gains what `settle` infers. */
    public spec: JobSpec,
    readonly reader: DocumentReader,
    private readonly note: Note,
  ) {}

  /** Null while the table has never been seen; once it has, losing it is an error. */
  async current(): Promise<TableVersion | null> {
    const isFresh = () => this.version && performance.now() - this.readAt < CATALOG_MAX_AGE_MS;
    return isFresh()
      ? this.version
      : this.turns.run(async () => (isFresh() ? this.version : this.reread()));
  }

  /** Creates a missing table from the sample, and notes which field fills which column. */
  async settle(sample: Survey): Promise<TableVersion | null> {
    const { database, dialect, id } = this.place;
    return this.turns.run(async () => {
      if (!this.version && !(await findTable(this.place))) {
        if (keyedPart(sample, this.spec.destination).documents.length === 0) return null;
        const table = defineTable(idToCreate(this.place, this.spec), sample, this.spec, dialect);
        // Throws for a spec that would not suit the table, before there is one.
        versionOf(imagineTable(table, dialect), this.spec, this.reader);
        await createTableIfMissing(database, table);
        this.note({ kind: "schema", message: `Created the table ${displayName(id)}.` });
      }
      return this.reread(sample);
    });
  }

  /** Adds the columns that these records need, then reads the table as every worker will see it. */
  async addColumnsFor(records: KafkaRecord[]): Promise<TableVersion | null> {
    const sample = survey(this.reader, records, this.spec.destination.ignore);
    return this.turns.run(async () => {
      const before = await this.reread();
      const additions = before ? this.missingFrom(before.table, sample) : [];
      if (!before || additions.length === 0) return before;

      // One by one if the database refuses them together. A refused column's records are dead letters.
      if (!(await this.add(before.table, additions)) && additions.length > 1) {
        for (const addition of additions) await this.add(before.table, [addition]);
      }
      // Nothing is remembered about them, so a restart or another worker maps them the same way.
      return this.reread();
    });
  }

  /** The table as `addColumnsFor` would leave it. */
  imagineFor({ table }: TableVersion, records: KafkaRecord[]): TableVersion {
    const { dialect } = this.place;
    const sample = survey(this.reader, records, this.spec.destination.ignore);
    const widened = imagineColumns(table, this.missingFrom(table, sample), dialect);
    return versionOf(widened, this.spec, this.reader);
  }

  private missingFrom(table: Table, sample: Survey): NewColumn[] {
    return inferColumns(
      sample.fields,
      table.columns,
      this.spec.destination.columns ?? [],
      this.place.dialect.limits,
    ).additions;
  }

  /** False when the database objects to the columns themselves, or another worker has added one. */
  private async add(table: Table, columns: NewColumn[]): Promise<boolean> {
    const { database, dialect } = this.place;
    const names = columns.map(({ path }) => path.join(".")).join(", ");
    try {
      await database.rows(dialect.addColumnsSql(table, columns));
      this.note({
        kind: "schema",
        message: `Added ${columns.length > 1 ? "columns" : "the column"} ${abbreviate(names, 1000)}.`,
      });
      return true;
    } catch (cause) {
      if (isRefusedColumn(cause)) return false;
      if (kindOf(cause) === "unavailable") throw cause;
      const message = `Records bring new fields, but ${displayName(table)} would not take the columns ${abbreviate(names, 200)}. ${messageOf(cause)} Or set destination.newFields to ignore or dead-letter.`;
      throw new WeirError(kindOf(cause), message, { cause });
    }
  }

  private async reread(sample?: Survey): Promise<TableVersion | null> {
    const { database, dialect, id } = this.place;
    const table = await findTable(this.place);
    if (!table && this.version) throw tableGone(this.place);
    if (!table) return null;
    if (table.name !== id.name) await ensureLiveView(database, id, table);

    const spec = sample ? settleColumns(this.spec, table, sample, dialect.limits) : this.spec;
    if (!isDeepStrictEqual([table, spec], [this.version?.table, this.spec])) {
      this.version = versionOf(table, spec, this.reader);
      this.spec = spec;
    }
    this.readAt = performance.now();
    return this.version;
  }
}
