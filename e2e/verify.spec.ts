import { expect } from "@playwright/test";
import { test } from "./fixtures";

test("a damaged row is found, traced and reloaded", async ({ weir, page }) => {
  const post = async (path: string, data: object) =>
    expect(await page.request.post(`/api/${path}`, { data })).toBeOK();
  await post("topics", { name: "gauges" });
  await weir.produceElsewhere("gauges", ['{"id":"a","level":1}', '{"id":"b","level":2}', "junk"]);
  await post("jobs", {
    name: "gauges",
    source: { topics: ["gauges"] },
    destination: { type: "table", table: "gauges", key: ["id"] },
  });
  await expect
    .poll(async () => (await (await page.request.get("/api/jobs/gauges")).json()).counts?.read)
    .toBe(3);
  await post("sql", { sql: "UPDATE gauges SET level = 7 WHERE id = 'b'" });

  await page.goto("/jobs/gauges/verify");
  await weir.button("Verify").click();
  await expect(weir.rows("Findings")).toHaveText(/level is 7, not 2/);
  await expect(weir.figureValue("Dead letters")).toHaveText("1");

  await weir.link("gauges / 0 / 1").click();
  await expect(weir.rows("Differences")).toHaveText("level27");
  await weir.link("Preview a reload").click();
  await weir.button("Reload").click();
  await weir.link("Verify this range").click();
  await expect(page.getByText("The table agrees with the topic.")).toBeVisible();

  await weir.openTab("Trace");
  await weir.choice("From a row").click();
  await weir.field("id").fill("b");
  await weir.button("Trace").click();
  await expect(page).toHaveURL(/key=.*b/);
  await page.reload();
  await expect(page.getByRole("region", { name: "Record" })).toContainText("offset 1");
});
