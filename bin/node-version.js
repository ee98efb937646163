import { readFileSync } from "node:fs";

/** Exits with a plain sentence, where an old Node would fail later with a puzzling one. */
export function requireSupportedNode() {
  const manifest = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  const oldest = manifest.engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(oldest, "en", { numeric: true }) >= 0) return;

  console.error(
    `Weir needs Node.js ${oldest} or newer, but this is ${process.versions.node}. Get it from https://nodejs.org.`,
  );
  process.exit(1);
}
