import { expect } from "@playwright/test";
import { test } from "./fixtures";

test("a dead letter is fixed and redriven, and the job is rewound", async ({ weir, page }) => {
  const post = async (path: string, data: object) =>
    expect(await page.request.post(`/api/${path}`, { data })).toBeOK();
  await post("topics", { name: "parcels", partitions: 1 });
  await post("tables", { ddl: "CREATE TABLE parcels (id BIGINT PRIMARY KEY, grams BIGINT)" });
  await weir.produceElsewhere("parcels", [
    '{"id":1,"grams":100}',
    '{"id":2,"grams":20.4}',
    '{"id":3,"grams":7.25}',
    "{cut",
  ]);
  await post("jobs", {
    name: "parcels",
    source: { topics: ["parcels"] },
    destination: { type: "table", table: "parcels" },
  });

  await page.goto("/jobs/parcels/overview");
  await weir.link("Fix and redrive").click();
  await expect(weir.rows("Groups")).toHaveCount(2);
  await weir.rows("Groups").getByText("grams").first().click();
  await expect(weir.rows("Dead letters")).toHaveCount(2);
  await weir.rows("Dead letters").first().click();
  await weir.button("Fix the mapping").click();
  await expect(weir.rows("Would fail again")).toHaveCount(2);

  await weir.button("Compute").click();
  await weir.field("New field").fill("grams");
  await weir.field("Expression").fill("CAST(ROUND(grams) AS BIGINT)");
  await expect(weir.rows("Rows as stored").getByRole("cell")).toHaveText(["2", "20", "3", "7"]);
  await weir.button("Save and redrive").click();
  await expect(page.getByText("Redrove 2 dead letters: 2 written.")).toBeVisible();
  await expect(weir.rows("Groups")).toHaveCount(1);

  await weir.openTab("Position");
  await weir.button("Preview").click();
  await expect(page.getByText("The job reads up to 4 records again.")).toBeVisible();
  await weir.button("Rewind the job").click();
  await expect(page.getByText("The position has moved")).toBeVisible();

  await weir.openTab("Overview");
  await expect(page.getByRole("region", { name: "Ledger" }).getByRole("paragraph")).toHaveText([
    "8",
    "6",
    "1",
    "1",
    "0",
  ]);
});
