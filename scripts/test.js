import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "./steps/build.js";
import { bundleToCache } from "./steps/bundle.js";
import { install } from "./steps/install.js";
import { runTool } from "./steps/run.js";

const reports = mkdtempSync(join(tmpdir(), "weir-reports-"));
process.on("exit", () => rmSync(reports, { recursive: true, force: true }));
const totals = { passed: 0, failed: 0, skipped: 0 };

try {
  for (const step of [install, lint, checkTypes, build, runVitest, runPlaywright]) await step();
} catch (error) {
  console.error(error.message);
  // A check that failed outside any test must not read as "0 failed".
  totals.failed ||= 1;
}
console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
process.exitCode = totals.failed === 0 ? 0 : 1;

async function lint() {
  console.error("Checking style");
  requireSuccess("Biome", await runTool("@biomejs/biome", ["ci"]));
}

async function checkTypes() {
  console.error("Checking types");
  // The declarations for routes and style sheets are generated, and a fresh clone has none.
  requireSuccess("next typegen", await runTool("next", ["typegen"], { quiet: true }));
  requireSuccess("tsc", await runTool("typescript", []));
}

async function runVitest() {
  const file = join(reports, "vitest.json");
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  const code = await runTool("vitest", ["run", ...reporters]);

  const report = readReport("Vitest", file);
  totals.passed += report.numPassedTests;
  totals.failed += report.numFailedTests;
  totals.skipped += report.numPendingTests + report.numTodoTests;
  requireSuccess("Vitest", code);
}

async function runPlaywright() {
  const finder = await bundleToCache("browser", "test/support/browser.ts");
  const { findBrowser } = await import(pathToFileURL(finder).href);
  const { missing } = await findBrowser();
  if (missing) console.error(`The browser tests are skipped: ${missing}`);

  // A listing runs nothing, and its report counts every test as skipped.
  const args = missing ? ["--list", "--reporter=json"] : ["--reporter=list,json"];
  const file = join(reports, "playwright.json");
  const code = await runTool("@playwright/test", ["test", ...args], {
    env: { PLAYWRIGHT_JSON_OUTPUT_FILE: file },
  });

  const { stats } = readReport("Playwright", file);
  totals.passed += stats.expected + stats.flaky;
  totals.failed += stats.unexpected;
  totals.skipped += stats.skipped;
  requireSuccess("Playwright", code);
}

function readReport(runner, file) {
  if (!existsSync(file)) throw new Error(`${runner} ended without a report; its reason is above.`);
  return JSON.parse(readFileSync(file, "utf8"));
}

function requireSuccess(tool, exitCode) {
  if (exitCode !== 0) throw new Error(`${tool} failed; its reason is above.`);
}
