import { expect } from "@playwright/test";
import { test } from "./fixtures";

test("a job is exported and rolled back, which its timeline shows, and a worker holds it", async ({
  weir,
  page,
}) => {
  await expect(await page.request.post("/api/topics", { data: { name: "tides" } })).toBeOK();
  await weir.produceElsewhere("tides", ['{"height":1.5}']);
  const data = {
    name: "tides",
    source: { topics: ["tides"] },
    destination: { type: "table", table: "tides" },
  };
  const { spec } = await (await page.request.post("/api/jobs", { data })).json();
  const editElsewhere = async (revision: number, maxWaitMs: number) => {
    const edit = { revision, spec: { ...spec, batch: { maxWaitMs } } };
    await expect(await page.request.put("/api/jobs/tides", { data: edit })).toBeOK();
  };
  await editElsewhere(1, 35);

  await page.goto("/jobs/tides/spec");
  const download = page.waitForEvent("download");
  await weir.link("Export YAML").click();
  expect((await download).suggestedFilename()).toBe("tides.yaml");

  await weir.rows("Revisions").filter({ hasText: "Created" }).click();
  const rollingBack = page.getByRole("region", { name: "Rolling back" });
  await expect(rollingBack).toContainText(/- +maxWaitMs: 35/);
  await editElsewhere(2, 45);
  weir.allowFailedRequests("/api/jobs/tides/roll-back");
  await weir.button("Roll back to revision 1").click();
  await weir.button("Compare again").click();
  await expect(rollingBack).toContainText(/- +maxWaitMs: 45/);
  await weir.button("Roll back to revision 1").click();
  await expect(weir.rows("Revisions").first()).toContainText("Rolled back");

  await weir.link("Timeline").click();
  await expect(weir.rows("Timeline").filter({ hasText: "Revision 4" })).toContainText(
    "batch.maxWaitMs",
  );
  await weir.link("Workers").click();
  await expect(weir.rows("Workers")).toContainText("tides [0");
});
