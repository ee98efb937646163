import { defineConfig } from "@playwright/test";
import type { WeirOptions } from "@/e2e/fixtures";
import { findBrowser } from "@/test/support/browser";

const browser = await findBrowser();
if ("missing" in browser) throw new Error(browser.missing);

export default defineConfig<object, WeirOptions>({
  testDir: "e2e",
  // Each worker starts a Kafka and a database of its own.
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 240_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: browser,
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "CrateDB", use: { database: "cratedb" } },
    { name: "PostgreSQL", use: { database: "postgres" } },
  ],
});
