import fc from "fast-check";
import { expect, test } from "vitest";
import { JobSpec } from "@/lib/schemas/job-spec";
import { stringifyJson } from "@/lib/values/json";
import { Database } from "@/server/database/database";
import { quote } from "@/server/database/identifiers";
import { openIngest } from "@/server/ingest/ingest-program";
import { isOwnColumn } from "@/server/ingest/mapping/column-names";
import { prepareIngest } from "@/server/ingest/prepare-ingest";
import { onEachDatabase } from "./support/databases";
import { deadLettersOf, specFor, startProgram } from "./support/jobs";
import { anyFamily, anyJson, anyKey, holdsExactly, readJson } from "./support/json-values";
import { newTopic, sendValues, sharedCluster } from "./support/kafka";

const SEED = Number(process.env.TEST_SEED ?? 4);
const FEEDS = 8;
const FIELDS = 40;
const cluster = sharedCluster();

const several = (values, count) => fc.array(values, { minLength: count, maxLength: count });

/** A field's sampled values are alike, and so are some of those that come later. */
const anyField = fc.tuple(anyKey, anyFamily, fc.nat(4)).chain(([name, family, sampled]) =>
  fc.record({
    name: fc.constant(name),
    sampled: several(family, sampled),
    later: several(fc.oneof(family, anyJson), 6),
  }),
);

const anyFeed = fc.uniqueArray(anyField, {
  selector: ({ name }) => name,
  minLength: FIELDS,
  maxLength: FIELDS,
});

/** One field to a record, so that a refused value hides no other. */
const recordsOf = (fields, phase) =>
  fields.flatMap((field) =>
    field[phase].map((value) => ({
      field: field.name,
      value,
      text: `{${JSON.stringify(field.name)}:${stringifyJson(value)}}`,
      isSampled: phase === "sampled",
    })),
  );

onEachDatabase((db) => {
  /** By offset, each row's cells that are not null. */
  async function rowsOf(table) {
    const described = await db.database.describeTable(await db.database.resolve(table));
    const columns = described.columns.filter(({ name }) => !isOwnColumn(name));
    const names = ["kafka_offset", ...columns.map(({ name }) => quote(name))];
    const rows = await db.select(names.join(", "), table);
    const cellsOf = (values) =>
      columns.flatMap(({ name, type }, index) => {
        const value = values[index];
        if (value === null) return [];
        const isJson = ["json", "array", "object"].includes(type.kind);
        return { name, type, shown: value, value: isJson ? readJson(value) : value };
      });
    return new Map(rows.map(([offset, ...values]) => [Number(offset), cellsOf(values)]));
  }

  /** NUL on PostgreSQL and half a surrogate pair fit no column. */
  const isUnstorable = (text) => (db.isCrateDb ? /\\ud[89a-f]/ : /\\ud[89a-f]|\\u0000/).test(text);

  function faultOf(record, cells, letter, fieldOfColumn) {
    if (letter) {
      if (cells) return "is both a row and a dead letter";
      if (String(letter.value) !== record.text) return "is a dead letter with other bytes";
      const isRefusable = !record.isSampled || isUnstorable(record.text);
      return isRefusable ? null : `was sampled, yet refused: ${letter.reason}`;
    }
    if (!cells) return "is neither a row nor a dead letter";
    if (record.value === null && cells.length === 0) return null;

    const [cell, ...others] = cells.filter(({ name }) => !name.endsWith("_as_time"));
    if (!cell || others.length > 0) return `fills ${cells.length} columns`;
    if (!fieldOfColumn.has(cell.name)) fieldOfColumn.set(cell.name, record.field);
    if (fieldOfColumn.get(cell.name) !== record.field) return `shares the column ${cell.name}`;
    const isExact = holdsExactly(cell.type, record.value, cell.value);
    return isExact ? null : `became ${cell.type.kind} ${cell.shown}`;
  }

  async function loadAndCompare(fields) {
    const [topic, table] = [await newTopic(cluster), db.tableName()];
    // Times are spread over ten millennia, and each month would be a partition.
    const wanted = JobSpec.parse(specFor(topic.name, table, { destination: { eventTime: null } }));
    const [sampled, later] = [recordsOf(fields, "sampled"), recordsOf(fields, "later")];
    const send = (records) =>
      sendValues(
        cluster,
        topic,
        records.map(({ text }) => text),
      );

    await send(sampled);
    const { spec } = await prepareIngest(wanted, { cluster, database: db.database });
    await send(later);
    // Not prepared again, which would sample the later records too.
    const database = new Database(db.url);
    await startProgram(cluster, () => openIngest(spec, { cluster, database }), { toEnd: true })
      .ended;

    const rows = await rowsOf(table);
    const letters = await deadLettersOf(cluster, spec);
    const fieldOfColumn = new Map();
    const faults = [...sampled, ...later].flatMap((record, offset) => {
      const letter = letters.find((one) => Number(one.offset) === offset);
      const fault = faultOf(record, rows.get(offset), letter, fieldOfColumn);
      return fault ? `${record.text} ${fault}`.replace(/(.)\1{50,}/gu, "$1…$1") : [];
    });
    expect(faults.join("\n")).toBe("");
    // Refusing everything that drifts would be exact, but useless.
    expect(rows.size - sampled.length).toBeGreaterThan(later.length / 3);
  }

  test("any JSON value, sampled or drifting in later, arrives exact or is a dead letter", async () => {
    // No shrinking: each try makes a table, and a failure lists the very records at fault.
    const options = { seed: SEED, numRuns: FEEDS, endOnFailure: true, unbiased: true };
    const { failed, errorInstance } = await fc.check(
      fc.asyncProperty(anyFeed, loadAndCompare),
      options,
    );
    if (failed) throw errorInstance;
  }, 180_000);
});
