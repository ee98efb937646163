import { expect, onTestFinished, test } from "vitest";
import { createTopic, deleteTopic } from "@/server/kafka/admin";
import { Producer } from "@/server/kafka/producer";
import { onEachDatabase } from "@/test/support/databases";
import { countsOf, PATIENTLY, startIngest } from "@/test/support/jobs";
import { closing, sendValues, sharedCluster } from "@/test/support/kafka";
import { feedFor } from "@/test/support/loading";

const cluster = sharedCluster();

onEachDatabase((db) => {
  const feed = (records, options) => feedFor(cluster, db, records, options);

  test("Kafka Connect's envelope is unwrapped, with its logical types", async () => {
    const logical = (field, type, extra) => ({
      field,
      type: "any",
      name: `org.apache.kafka.connect.data.${type}`,
      ...extra,
    });
    const fields = [
      logical("price", "Decimal", { parameters: { scale: "2" } }),
      logical("seen", "Timestamp"),
      logical("born", "Date"),
    ];
    const wrap = (payload) => JSON.stringify({ schema: { type: "struct", fields }, payload });
    const { load, select } = await feed([
      wrap({ price: "/2o=", seen: 1709251200007, born: 19783 }),
      wrap(null),
      '{"bare":1}',
    ]);
    expect(await load()).toMatchObject({ written: 1, skipped: 1, deadLetters: 1 });
    expect(await select("price, seen, born")).toEqual([
      [expect.stringMatching(/^-1\.50?$/), "2024-03-01T00:00:00.007Z", "2024-03-01"],
    ]);
  });

  test.each([
    [
      "semicolons, a BOM and a title",
      ["\uFEFFExport", "", "id; note ;zip\r", '7;"a;""b""";007\r', ";;", "8;;1"],
    ],
    ["tabs, and several lines in a record", ["id\tnote\tzip", '7\t"a;""b"""\t007\n8\t\t1\n']],
  ])("delimited text with %s", async (_, records) => {
    const { load, select } = await feed(records);
    await load();
    expect(await select("id, note, zip", "ORDER BY id")).toEqual([
      ["7", 'a;"b"', "007"],
      ["8", null, "1"],
    ]);
  });

  test("CSV without a clear header asks for the names rather than taking a row for them", async () => {
    const lines = ["ann,oslo", "bob,rome", "cy,bern"];
    await expect((await feed(lines)).load()).rejects.toThrow(/source.csv.columns/);
    const named = await feed(lines, { source: { csv: { columns: ["name", "city"] } } });
    expect(await named.load()).toMatchObject({ written: 3 });
  });

  test("a job on an empty topic waits for a CSV's first row rather than guess from its header", async () => {
    const { spec, send, select } = await feed([]);
    const job = await startIngest(cluster, db.url, spec);
    await send(["id,v"]);
    await expect.poll(job.report, PATIENTLY).toMatchObject({ state: "waiting" });
    await send(["1,2.5"]);
    await expect
      .poll(() => countsOf(cluster, spec), PATIENTLY)
      .toMatchObject({ written: 1, skipped: 1 });
    await send(["v,id\n3.5,2", "v,id"]);
    await expect
      .poll(() => countsOf(cluster, spec), PATIENTLY)
      .toMatchObject({ read: 4, deadLetters: 1 });
    expect(await select("id, v")).toEqual([
      ["1", 2.5],
      ["2", 3.5],
    ]);
  });

  test("a tombstone's key is transformed as its row's was", async () => {
    const options = {
      source: { tombstones: "delete" },
      transforms: [{ compute: "id", as: "UCASE(id)" }],
      destination: { key: ["id"] },
    };
    const { load, select } = await feed(
      ['{"id":"ab"}', '{"id":"cd"}', { key: "ab", value: null }],
      options,
    );
    await load();
    expect(await select("id")).toEqual([["CD"]]);
  });

  test("an element's rows carry the fields above it, and those of the key and headers", async () => {
    const fields = [
      { from: "key", field: "shop", member: "shop" },
      { from: "header", field: "trace", header: "x-trace" },
    ];
    const record = {
      key: '{"shop":"north"}',
      headers: { "x-trace": "t1" },
      value: '{"id":1,"items":[{"id":10},{"id":11}]}',
    };
    const { load, select } = await feed([record], { source: { explode: "items", fields } });
    await load();
    expect(await select("id, items_id, shop, trace", "ORDER BY kafka_index")).toEqual([
      ["1", "10", "north", "t1"],
      ["1", "11", "north", "t1"],
    ]);
  });

  test("transforms run in order, and a failure is a dead letter that names the field", async () => {
    const transforms = [
      { rename: "t", to: "celsius" },
      { cast: "celsius", to: "DOUBLE" },
      { filter: "celsius > 0" },
      { compute: "fahrenheit", as: "celsius * 9 / 5 + 32" },
    ];
    const { load, select, deadLetters, preview } = await feed(
      ['{"t":"20.5"}', '{"t":-1}', '{"t":"n/a"}'],
      { transforms },
    );
    expect(await load()).toMatchObject({ written: 1, skipped: 1, deadLetters: 1 });
    expect(await select("celsius, fahrenheit")).toEqual([[20.5, 68.9]]);
    expect(await deadLetters()).toMatchObject([{ field: "celsius" }]);
    await expect(preview({ transforms: [{ filter: "t >" }] })).rejects.toThrow(/transforms\.0/);
  });

  test("a tombstone deletes its row, and a replayed insert does not bring it back", async () => {
    const options = {
      partitions: 2,
      source: { tombstones: "delete" },
      destination: { key: ["id"] },
    };
    const put = (id, more) => ({
      key: String(id),
      value: `{"id":${id},"v":"x"}`,
      timestamp: 1000,
      ...more,
    });
    const { load, select } = await feed(
      [put(1), put(2), put(3), { key: "2", value: null, timestamp: 2000 }],
      options,
    );
    expect(await load()).toMatchObject({ read: 4, written: 3, replaced: 1 });
    await load([
      { key: '{"id":3}', value: null },
      { key: null, value: null },
      put(2, { partition: 1 }),
    ]);
    expect(await load([put(4, { value: '{"id":4,"later":true}' })])).toMatchObject({
      deadLetters: 1,
    });
    expect(await select("id, later", "ORDER BY id")).toEqual([
      ["1", null],
      ["4", true],
    ]);
  });

  test("in a table of the user's own, a tombstone removes the row at once", async () => {
    const table = await db.createTable(
      "site TEXT, id BIGINT, v TEXT NOT NULL, PRIMARY KEY (site, id)",
    );
    const key = (id) => `{"site":"a","id":${id}}`;
    const put = (id) => ({ key: key(id), value: `{"site":"a","id":${id},"v":"x"}` });
    const remove = (id) => ({ key: key(id), value: null });
    const { load, select } = await feed([put(1), put(2), put(3)], {
      table,
      source: { tombstones: "delete" },
      batch: { maxRecords: 3 },
    });
    await load([remove(1), remove(2), put(2), remove(9)]);
    expect(await select("id", "ORDER BY id")).toEqual([["2"], ["3"]]);
  });

  test("a pattern picks up a new topic from its start, lets a deleted one go, and keeps its rows when it returns", async () => {
    const { topic, spec, select } = await feed(['{"id":1}']);
    spec.source = { pattern: `${topic.name}(-.*)?` };
    const job = await startIngest(cluster, db.url, spec);
    const name = `${topic.name}-eu`;
    await createTopic(cluster, { name, partitions: 1 });
    onTestFinished(() => deleteTopic(cluster, name).catch(() => {}));
    await sendValues(cluster, { name }, ['{"id":2}']);
    await expect.poll(() => countsOf(cluster, spec), PATIENTLY).toMatchObject({ written: 2 });

    await deleteTopic(cluster, name);
    await expect
      .poll(job.report, PATIENTLY)
      .toMatchObject({ state: "running", partitions: [{ topic: topic.name }] });

    await createTopic(cluster, { name, partitions: 1 });
    await sendValues(cluster, { name }, ['{"id":3}']);
    await expect.poll(() => select("id", "ORDER BY id"), PATIENTLY).toEqual([["1"], ["2"], ["3"]]);
  });

  test("a batch that decompresses past the limit is set aside, and the job goes on", async () => {
    const { topic, load, deadLetters } = await feed(['{"id":1}']);
    await load();
    const bomb = { topic: topic.name, key: null, value: Buffer.alloc(65 * 2 ** 20, " ") };
    const large = { ...bomb, value: Buffer.alloc(17 * 2 ** 20, " ") };
    await closing(new Producer(cluster, { compression: "gzip" })).send([bomb, large]);
    expect(await load(['{"id":2}'])).toMatchObject({ read: 4, written: 2, deadLetters: 2 });
    expect((await deadLetters()).map(({ problem }) => problem)).toEqual([
      "Batch too large",
      "Too large",
    ]);
  });
});
