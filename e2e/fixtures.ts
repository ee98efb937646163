import { test as base, expect } from "@playwright/test";
import { findCrateDb } from "@/server/demo/find-cratedb";
import { ConsolePage } from "./console-page";
import { startDemo } from "./start-demo";

export interface WeirOptions {
  database: "cratedb" | "postgres";
}

type Demo = { url: string } | { missing: string };

/** The first run may have to download the servers. */
const START_WITHIN_MS = 15 * 60_000;

export const test = base.extend<{ weir: ConsolePage }, WeirOptions & { demo: Demo }>({
  database: ["cratedb", { option: true, scope: "worker" }],

  demo: [
    async ({ database }, use) => {
      const found = database === "cratedb" && (await findCrateDb({ report: console.log }));
      if (found && "missing" in found) {
        console.log(`Tests that need CrateDB are skipped: ${found.missing}`);
        return use(found);
      }
      const { url, stop } = await startDemo(database);
      await use({ url });
      await stop();
    },
    { scope: "worker", timeout: START_WITHIN_MS },
  ],

  baseURL: async ({ demo }, use, testInfo) => {
    if ("missing" in demo) return testInfo.skip(true, demo.missing);
    await use(demo.url);
  },

  weir: async ({ page }, use) => {
    const weir = new ConsolePage(page);
    await use(weir);
    expect(weir.browserErrors, "errors in the browser's console").toEqual([]);
  },
});
