import { expect, test } from "vitest";
import { withDestination } from "./change-spec";
import { draftFor, withTopics } from "./draft";

test.each([
  ["shop.eu.Order-Lines", "shop.eu.Order-Lines", "shop_eu_order_lines"],
  ["_audit", "audit", "audit"],
  ["a".repeat(249), "a".repeat(100), "a".repeat(63)],
])("the topic %s names a job and a table", (topic, name, table) => {
  expect(draftFor(topic)).toMatchObject({ name, destination: { table } });
});

test("names follow a pattern until the user types one", () => {
  const matched = withTopics(draftFor(null), { pattern: "shop\\.[a-z]{2}\\.orders-\\d+" });
  expect(matched).toMatchObject({ name: "shop-orders", destination: { table: "shop_orders" } });

  const named = withTopics(withDestination(matched, { table: "mine" }), { pattern: "sales.*" });
  expect(named).toMatchObject({ name: "sales", destination: { table: "mine" } });
});
