import { expect, test } from "vitest";
import { changeColumn, fitToCreated, leaveOut } from "./change-columns";
import { withDestination } from "./change-spec";
import { draftFor } from "./draft";

const DEVICE = { name: "device_id", field: "deviceId" };
const TIME = { name: "ts", field: "ts" };
const PROPOSED = [DEVICE, TIME, { name: "ts_as_time", field: "ts" }, { name: "at", field: null }];

const draft = withDestination(draftFor("sensors"), {
  key: ["device_id", "ts"],
  eventTime: "ts_as_time",
});

const created = (spec: typeof draft, ...names: string[]) =>
  fitToCreated(spec, PROPOSED, {
    columns: names.map((name) => ({ name, type: "text", nullable: true })),
  }).destination;

test("the key and a derived event time follow a column through its renames", () => {
  const renamed = changeColumn(changeColumn(draft, TIME, { name: "t" }), TIME, { name: "seen" });
  expect(renamed.destination).toMatchObject({
    key: ["device_id", "seen"],
    eventTime: "seen_as_time",
    columns: [{ name: "seen", field: "ts" }],
  });
});

test("a field that is left out leaves the key and the event time", () => {
  expect(leaveOut(changeColumn(draft, TIME, { name: "seen" }), TIME).destination).toMatchObject({
    key: ["device_id"],
    eventTime: undefined,
    columns: undefined,
    ignore: ["ts"],
  });
});

test("a column removed from the DDL leaves out its field, unless another holds it", () => {
  expect(created(draft, "ts", "ts_as_time").ignore).toEqual(["deviceId"]);
  expect(created(draft, "ts", "ts['child']").ignore).toEqual(["deviceId"]);
  expect(created(draft, "device_id", "ts").ignore).toBeUndefined();
});

test("a column renamed in the DDL keeps its field, and drops the choices about its old name", () => {
  const typed = changeColumn(draft, DEVICE, { type: "text" });
  const { ignore, columns, key, eventTime } = created(typed, "device", "ts", "ts_as_time");
  expect({ ignore, columns, key, eventTime }).toEqual({ eventTime: "ts_as_time" });
});
