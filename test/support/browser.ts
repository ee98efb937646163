import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";
import { messageOf } from "@/lib/errors";
import { runsAsRoot } from "@/server/demo/cache-dir";
import { runCommand, succeeds } from "@/server/demo/run-command";

/** Without a path, Playwright uses its own browser. */
type Browser = { executablePath?: string };

const BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** A Chromium for Playwright to drive, installed first when there is none. */
export async function findBrowser(): Promise<Browser | { missing: string }> {
  const failures: string[] = [];
  const installers = runsAsRoot()
    ? [installWithPlaywright, installWithApt]
    : [installWithPlaywright];

  let browser = await installedBrowser();
  for (const install of installers) {
    if (browser) break;
    await install().catch((error) => failures.push(messageOf(error)));
    browser = await installedBrowser();
  }
  const reason = failures.join("; ") || "the installed one does not run";
  return browser ?? { missing: `No Chromium was found, and none could be installed (${reason}).` };
}

async function installedBrowser(): Promise<Browser | null> {
  if (await runs(chromium.executablePath())) return {};

  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  for (const name of BROWSER_NAMES) {
    for (const folder of folders) {
      if (await runs(join(folder, name))) return { executablePath: join(folder, name) };
    }
  }
  return null;
}

/** Being there is not enough: a download may lack the system's libraries. */
async function runs(program: string): Promise<boolean> {
  return existsSync(program) && (await succeeds(program, ["--version"]));
}

async function installWithPlaywright(): Promise<void> {
  console.error("Installing Playwright's Chromium");
  const cli = createRequire(import.meta.url).resolve("@playwright/test/cli");
  await runCommand(process.execPath, [cli, "install", "chromium"]);
}

async function installWithApt(): Promise<void> {
  console.error("Installing Chromium with apt-get");
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  // One unreachable source fails an update, yet the others may have the package.
  await succeeds("apt-get", ["update"], { env });
  await runCommand("apt-get", ["install", "--yes", "--no-install-recommends", "chromium"], { env });
}
