import { expect } from "@playwright/test";
import { test } from "./fixtures";

test("a record shows exactly as it was sent, and a deleted topic is gone", async ({
  weir,
  page,
}) => {
  await expect(await page.request.post("/api/topics", { data: { name: "exact" } })).toBeOK();
  await page.goto("/topics/exact?produce=1");

  await weir.editor("Value").fill('{\n  "id": 9007199254740993\n}');
  await weir.button("Produce record").click();
  await expect(weir.dialog()).toContainText("partition 0 at offset 0");

  await weir.editor("Value").fill("{broken");
  await weir.button("Produce record").click();
  await expect(weir.dialog().getByRole("alert")).toContainText("not JSON");
  await weir.choice("Text").click();
  await weir.button("Produce record").click();
  await expect(weir.dialog()).toContainText("at offset 1");

  await weir.choice("Tombstone").click();
  await weir.button("Produce record").click();
  await expect(weir.dialog()).toContainText("at offset 2");
  await weir.closeDialog();
  await expect(weir.rows("Records")).toHaveText([/9007199254740993/, /\{broken/, /Tombstone/]);

  weir.allowFailedRequests("/api/topics/exact");
  await weir.button("Delete topic").click();
  const confirm = weir.dialog().getByRole("button", { name: "Delete topic" });
  await expect(confirm).toBeDisabled();
  await weir.dialog().getByRole("textbox").fill("exact");
  await confirm.click();
  await expect(page).toHaveURL(/\/topics$/);
  await page.goto("/topics/exact");
  await expect(weir.alert()).toContainText("Not found");
});

test("SQL keeps every digit, explains a failure and never repeats a write", async ({
  weir,
  page,
}) => {
  const sent: string[] = [];
  page.on("request", (request) => {
    if (request.url().endsWith("/api/sql")) sent.push(request.postDataJSON().sql);
  });
  const create = "CREATE TABLE counters (n BIGINT)";
  const insert = "INSERT INTO counters VALUES (9007199254740993) RETURNING n";

  await page.goto(`/sql?${new URLSearchParams({ sql: create, view: "chart", every: "1" })}`);
  await expect(weir.editor("SQL statement")).toHaveText(create);
  expect(sent).toEqual([]);
  await weir.button("Run").click();
  await expect(page.getByText("Done in")).toBeVisible();

  await weir.runSql(insert);
  await expect(weir.figureValue("n")).toHaveText("9007199254740993");
  // Long enough for a live result to have been repeated twice.
  await page.waitForTimeout(2_500);
  expect(sent).toEqual([create, insert]);

  weir.allowFailedRequests("/api/sql");
  await weir.runSql("SELECT * FROM nowhere");
  await expect(weir.alert()).toContainText("nowhere");
});

test("a failed refresh keeps the old data, with its age", async ({ weir, page, context }) => {
  await expect(await page.request.post("/api/topics", { data: { name: "kept" } })).toBeOK();
  await page.goto("/topics?filter=kept");
  await expect(weir.rows("Topics")).toHaveCount(1);

  weir.allowFailedRequests("/");
  await context.setOffline(true);
  const warning = page.getByText(/Showing the topics as read \d+ s ago/);
  await expect(warning).toBeVisible();
  await expect(weir.rows("Topics")).toHaveCount(1);
  await context.setOffline(false);
  await expect(warning).toBeHidden();
});

test("the theme follows the system until one is chosen", async ({ weir, page }) => {
  const root = page.locator("html");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("/");
  await expect(root).toHaveCSS("color-scheme", "dark");
  await expect(weir.field("Connections")).toContainText("1 broker");
  await weir.choice("Light").click();
  await page.reload();
  await expect(root).toHaveCSS("color-scheme", "light");
});
