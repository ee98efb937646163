import { build } from "./steps/build.js";
import { bundleToCache } from "./steps/bundle.js";
import { install } from "./steps/install.js";
import { exitWith, run } from "./steps/run.js";

await install().catch(exitWith);
await build().catch(exitWith);
const bench = await bundleToCache("bench", "bench/main.ts").catch(exitWith);
process.exitCode = await run(process.execPath, [
  "--enable-source-maps",
  bench,
  ...process.argv.slice(2),
]);
