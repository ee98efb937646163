import { expect } from "@playwright/test";
import type { ConsolePage } from "./console-page";
import { test } from "./fixtures";

const MARKUP = "<img src=x onerror=alert(1)>";

const reading = (device: string, minute: number, temperature: string) =>
  `{"device_id":"${device}","ts":"2025-08-19T12:0${minute}:00Z","temperature":${temperature},"humidity":48.0}`;

const FIRST_READINGS = [
  reading("alpha", 0, "21.4"),
  reading("alpha", 1, "21.9"),
  reading("beta", 0, "19.25"),
  reading(MARKUP, 0, "20.5"),
];

// Starts from an empty console, so its file must sort before the others.
test("a topic becomes a table and a live chart", async ({ weir }) => {
  await test.step("create a topic", () => createTopic(weir));
  await test.step("produce records", () => produce(weir));
  await test.step("print the topic", () => print(weir));
  await test.step("create the table from edited DDL", () => createTable(weir));
  await test.step("launch a job and watch it", () => launch(weir));
  await test.step("pause and resume it", () => pauseAndResume(weir));
  await test.step("read a dead letter", () => readDeadLetter(weir));
  await test.step("edit it", () => edit(weir));
  await test.step("query the table and chart it live", () => queryAndChart(weir));
  await test.step("delete the job", () => deleteJob(weir));
});

async function createTopic(weir: ConsolePage) {
  await weir.page.goto("/");
  await expect(weir.field("Connections")).toContainText(test.info().project.name);
  await weir.link("Create a topic").click();
  await weir.field("Name").fill("sensors");
  await weir.field("Partitions").fill("3");
  await weir.button("Create topic").click();
  const cells = weir.rows("Topics").filter({ hasText: "sensors" }).getByRole("cell");
  await expect(cells).toHaveText(["sensors", "0", "3", "1"]);
}

async function produce(weir: ConsolePage) {
  await weir.link("sensors").click();
  await weir.button("Produce").click();
  await weir.editor("Value").fill(FIRST_READINGS.join("\n"));
  await weir.button("Produce 4 records").click();
  await expect(weir.rows("Produced records")).toHaveCount(4);
  await weir.closeDialog();
}

async function print(weir: ConsolePage) {
  await expect(weir.rows("Records")).toHaveCount(4);
  await expect(weir.page.getByText("4 scanned. Reached the end of the topic.")).toBeVisible();
  await expect(weir.rows("Records").filter({ hasText: MARKUP })).toHaveCount(1);

  await weir
    .rows("Records")
    .filter({ hasText: reading("alpha", 0, "21.4") })
    .click();
  await expect(weir.dialog()).toContainText('"humidity": 48.0');
  await weir.closeDialog();

  await weir.field("Limit").fill("2");
  await weir.button("Print").click();
  await expect(weir.page.getByText("Stopped at the limit of 2.")).toBeVisible();
  await weir.page.reload();
  await expect(weir.rows("Records")).toHaveCount(2);
}

async function createTable(weir: ConsolePage) {
  await weir.link("Load into a table").click();
  await expect(weir.rows("Rows as stored")).toHaveCount(4);
  await expect(weir.field("Type of humidity")).toContainText("DOUBLE PRECISION");
  await weir.field("Table name").fill("sensor_readings");
  await expect(weir.editor("DDL")).toContainText("sensor_readings");

  const proposed = await weir.editorText("DDL");
  // A partitioned table's key must hold the column that it is partitioned by.
  const key = proposed.includes("PARTITIONED BY") ? "device_id, ts, weir_month" : "device_id, ts";
  const edited = proposed.replace(/PRIMARY KEY \([^)]*\)/, `PRIMARY KEY (${key})`);
  expect(edited).not.toBe(proposed);
  await weir.editor("DDL").fill(edited);

  // Another preview must not replace what was typed.
  await weir.button("humidity").click();
  await expect(weir.page.getByText("Your edits are kept")).toBeVisible();

  await weir.button("Create table").click();
  await expect(weir.page.getByText(`key (${key})`)).toBeVisible();
}

async function launch(weir: ConsolePage) {
  await weir.button("Launch").click();
  await expect(weir.jobState()).toHaveText("Running");
  await expect(weir.figureValue("Rows written")).toHaveText("4");
  await expect(weir.figureValue("Lag")).toHaveText("0");
  await expect(weir.rows("Lag per partition")).toHaveCount(3);
  await expect(weir.figure("Batch latency, p99")).toContainText(/\d m?s.*p50 \d.*p95 \d/);

  await weir.produceElsewhere("sensors", [reading("beta", 1, "19.5")]);
  await expect(weir.figureValue("Rows/s")).toHaveText(/[1-9]/);
  await expect(weir.figureValue("Rows written")).toHaveText("5");
}

async function pauseAndResume(weir: ConsolePage) {
  await weir.button("Pause").click();
  await expect(weir.jobState()).toHaveText("Paused");
  await weir.produceElsewhere("sensors", [
    reading("alpha", 2, "22.5"),
    reading("beta", 2, "19.75"),
  ]);
  await expect(weir.figureValue("Lag")).toHaveText("2");
  await expect(weir.figure("Lag chart")).toContainText("Lag 2");
  await expect(weir.figureValue("Rows written")).toHaveText("5");

  await weir.button("Resume").click();
  await expect(weir.jobState()).toHaveText("Running");
  await expect(weir.figureValue("Rows written")).toHaveText("7");
  await expect(weir.figureValue("Lag")).toHaveText("0");
}

async function readDeadLetter(weir: ConsolePage) {
  await weir.produceElsewhere("sensors", [reading("alpha", 3, '"n/a"'), reading("beta", 3, "20")]);
  await expect(weir.figureValue("Dead letters")).toHaveText("1");
  await expect(weir.figureValue("Rows written")).toHaveText("8");

  await weir.openTab("Dead letters");
  await weir.rows("Dead letters").click();
  await expect(weir.dialog().getByRole("status")).toContainText("temperature");
  await expect(weir.dialog()).toContainText('"temperature": "n/a"');
  await weir.closeDialog();
}

async function edit(weir: ConsolePage) {
  await weir.link("Edit").click();
  await weir.field("Largest batch (records)").fill("250");
  await expect(weir.editor("Job document")).toContainText('"maxRecords": 250');
  await weir.button("Save changes").click();
  await expect(weir.page).toHaveURL(/overview$/);
  await weir.openTab("Spec");
  await expect(weir.page.getByRole("region", { name: "Document" })).toContainText(
    '"maxRecords": 250',
  );
  await expect(weir.jobState()).toHaveText("Running");
}

async function queryAndChart(weir: ConsolePage) {
  await weir.link("Query table").click();
  await expect(weir.editor("SQL statement")).toContainText("sensor_readings");
  await expect(weir.page.getByText("Nothing has run yet")).toBeVisible();

  // CrateDB shows new rows to queries a moment after they are written.
  await expect(async () => {
    await weir.button("Run").click();
    await expect(weir.rows("Result")).toHaveCount(8, { timeout: 2_000 });
  }).toPass({ timeout: 30_000 });
  await expect(weir.rows("Result").filter({ hasText: MARKUP })).toContainText("20.5");

  await weir.choice("Chart").click();
  const chart = weir.figure("Result chart");
  await expect(weir.field("Live")).toBeChecked();
  await expect(chart).toContainText("alpha 22.5");
  const drawing = () => chart.locator("canvas").evaluate((it: HTMLCanvasElement) => it.toDataURL());
  const before = await drawing();

  await weir.produceElsewhere("sensors", [reading("alpha", 4, "30.125")]);
  await expect(chart).toContainText("alpha 30.125");
  await expect.poll(async () => (await drawing()) === before).toBe(false);
}

async function deleteJob(weir: ConsolePage) {
  await weir.open("Jobs");
  await weir.link("sensors").click();
  // A poll may be under way as the job goes.
  weir.allowFailedRequests("/api/jobs/sensors");
  await weir.button("Delete job").click();
  await weir.dialog().getByRole("button", { name: "Delete job" }).click();
  await expect(weir.page.getByText("No jobs yet")).toBeVisible();

  await weir.open("Tables");
  await expect(weir.rows("Tables").filter({ hasText: "sensor_readings" })).toContainText("no job");
}
