import { expect, test } from "vitest";
import { fieldsLeftOut } from "./fields-left-out";

const PROPOSED = [
  ["device_id", "deviceId"],
  ["ts", "ts"],
  ["ts_text", "ts"],
  ["origin", null],
].map(([name, field]) => ({ name, field }));

const tableWith = (...names: string[]) => ({ columns: names.map((name) => ({ name })) });

test("a removed column leaves out its field, by the field's own name", () => {
  expect(fieldsLeftOut(PROPOSED, tableWith("ts", "ts_text"))).toEqual(["deviceId"]);
});

test("a field is kept while any of its columns remains", () => {
  expect(fieldsLeftOut(PROPOSED, tableWith("device_id", "ts"))).toEqual([]);
  expect(fieldsLeftOut(PROPOSED, tableWith("device_id"))).toEqual(["ts"]);
});
