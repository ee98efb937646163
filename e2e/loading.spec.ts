import { expect } from "@playwright/test";
import { test } from "./fixtures";

test("a column taken out of the DDL stays out, and a stale edit is refused", async ({
  weir,
  page,
}) => {
  await expect(await page.request.post("/api/topics", { data: { name: "clicks" } })).toBeOK();
  await weir.produceElsewhere("clicks", ['{"path":"/docs","debug":"yes"}']);
  await page.goto("/jobs/new?topic=clicks");

  await expect(weir.editor("DDL")).toContainText("debug");
  const proposed = await weir.editorText("DDL");
  await weir.editor("DDL").fill(proposed.replace(/.*debug.*\n/, "").replace("clicks", "visits"));
  await weir.button("Create table").click();
  await expect(weir.group("Left out")).toContainText("debug");

  // The address of this flow is /jobs/new, which must not hide a job of that name.
  await weir.field("Job name").fill("new");
  await weir.button("Launch").click();
  await expect(weir.figureValue("Rows written")).toHaveText("1");
  await weir.link(/\.visits$/).click();
  await expect(weir.rows("Columns").first()).toContainText("path");
  await expect(weir.rows("Columns").filter({ hasText: "debug" })).toHaveCount(0);

  await page.goto("/jobs/new/edit");
  await weir.field("Longest wait (ms)").fill("35");
  const { spec, revision } = await (await page.request.get("/api/jobs/new")).json();
  const data = { revision, spec: { ...spec, batch: { maxRecords: 77 } } };
  await expect(await page.request.put("/api/jobs/new", { data })).toBeOK();

  weir.allowFailedRequests("/api/jobs/new");
  await weir.button("Save changes").click();
  await expect(weir.alert()).toBeVisible();
  await weir.button("Discard my changes and reload").click();
  await expect(weir.field("Largest batch (records)")).toHaveValue("77");
  await expect(weir.editor("Job document")).toContainText('"debug"');
});

test("a table without a key is loaded only once duplicates are accepted", async ({
  weir,
  page,
}) => {
  await expect(await page.request.post("/api/topics", { data: { name: "notes" } })).toBeOK();
  await weir.produceElsewhere("notes", ['{"note":"hello"}']);
  const created = await page.request.post("/api/tables", {
    data: { ddl: "CREATE TABLE notes (note TEXT)" },
  });

  await page.goto("/jobs/new");
  await weir.field("Topic").selectOption("notes");
  await weir.choice("Existing table").click();
  await weir.field("Table").selectOption((await created.json()).name);

  weir.allowFailedRequests("/api/jobs");
  await weir.button("Launch").click();
  await expect(weir.alert()).toContainText("key");
  await weir.field("Accept duplicates").click();
  await weir.button("Launch").click();
  await expect(weir.figureValue("Rows written")).toHaveText("1");
});
