import { expect, test } from "vitest";
import type { Job } from "@/lib/schemas/jobs";
import { starterQuery } from "./starter-query";

const TIMES = ["dropoff", "pickup", "weir_month"];
const table = {
  name: "doc.trips",
  sqlName: "trips",
  key: ["weir_month"],
  columns: TIMES.map((name) => ({ name, type: "timestamp with time zone", nullable: false })),
};

const jobOn = (name: string) => ({ table: name, spec: { destination: { eventTime: "pickup" } } });

test("a table is charted on its job's event time, and never on its partition column", () => {
  expect(starterQuery(table, [jobOn("trips") as Job])).toEqual({
    sql: 'SELECT *\nFROM trips\nORDER BY "pickup" DESC\nLIMIT 1000',
    x: "pickup",
  });
  expect(starterQuery(table, [jobOn("other") as Job]).x).toBe("dropoff");
});
