import { expect } from "@playwright/test";
import type { ConsolePage } from "./console-page";
import { test } from "./fixtures";

async function openWith(weir: ConsolePage, topic: string, values: string[]) {
  await expect(await weir.page.request.post("/api/topics", { data: { name: topic } })).toBeOK();
  await weir.produceElsewhere(topic, values);
  await weir.page.goto(`/jobs/new?topic=${topic}`);
}

const order = (id: string, ...prices: number[]) =>
  JSON.stringify({ id, ts: 1773100691, lines: prices.map((price) => ({ price, count: 2 })) });

test("the preview follows each choice, and the job does what it showed", async ({ weir, page }) => {
  await openWith(weir, "shop.eu.order-lines", [order("a", 1.5, 4), order("b", 0, 8), "{cut"]);
  await expect(weir.field("Table name")).toHaveValue("shop_eu_order_lines");
  await expect(weir.field("Outcome")).toContainText("2 rows, 1 dead letter");
  await expect(weir.rows("Would become dead letters")).toContainText("{cut");

  await weir.field("One row per").selectOption("lines");
  await expect(weir.rows("Rows as stored")).toHaveCount(4);

  weir.allowFailedRequests("/api/previews");
  await page.getByText("Transforms", { exact: true }).click();
  await weir.button("Filter").click();
  await weir.field("Condition").fill("price > > 0");
  await expect(weir.group("Transform 1").getByRole("alert")).toBeVisible();
  await expect(weir.button("Create table")).toBeDisabled();
  await expect(weir.rows("Rows as stored")).toHaveCount(4);
  await weir.field("Condition").fill("price > 0");
  await expect(weir.rows("Rows as stored")).toHaveCount(3);

  await weir.button("id").click();
  await expect(page.getByText("With this key, 1 sampled row would be replaced")).toBeVisible();
  await weir.button("Use the origin").click();

  await weir.field("Column for id").fill("order_id");
  await weir.button("Leave out count").click();
  await expect(weir.editor("DDL")).toContainText("order_id");
  await expect(weir.editor("DDL")).not.toContainText("count");

  await weir.editor("DDL").fill((await weir.editorText("DDL")).replace("price", "cost"));
  await weir.button("Create table").click();
  await expect(page.getByText("no field fills cost")).toBeVisible();
  await weir.field("Where price goes").selectOption("cost");
  await expect(page).toHaveURL(/cost/);
  await page.reload();

  await weir.button("Launch").click();
  await expect(weir.figureValue("Dead letters")).toHaveText("1");
  await page.goto("/sql");
  await expect(async () => {
    await weir.runSql("SELECT order_id, cost FROM shop_eu_order_lines ORDER BY cost");
    const cells = weir.rows("Result").getByRole("cell");
    await expect(cells).toHaveText(["a", "1.5", "a", "4", "b", "8"], { timeout: 2_000 });
  }).toPass({ timeout: 30_000 });
});

test("an existing table shows how fields match, and takes the origin columns", async ({
  weir,
  page,
}) => {
  const ddl = "CREATE TABLE stock (sku TEXT PRIMARY KEY, shelf TEXT)";
  await expect(await page.request.post("/api/tables", { data: { ddl } })).toBeOK();
  await openWith(weir, "stock", ["sku;amount", "A-1;3", "B-2;5"]);
  await weir.button("Use that table").click();

  await expect(weir.rows("Columns").filter({ hasText: "A-1" })).toContainText("Matched");
  await expect(weir.rows("Columns").filter({ hasText: "Unfilled" })).toContainText("shelf");
  await expect(weir.field("Where amount goes")).toHaveValue("");

  await weir.button("Add origin columns").click();
  await expect(page.getByText("Weir also fills")).toContainText("kafka_offset");
  await expect(weir.button("Add origin columns")).toBeHidden();
});
