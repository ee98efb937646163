import { join } from "node:path";
import { build } from "./steps/build.js";
import { install } from "./steps/install.js";
import { exitWith, root } from "./steps/run.js";

await install().catch(exitWith);
await build().catch(exitWith);

// In this process rather than a child, so that every signal, SIGKILL too, reaches Weir itself.
process.argv.splice(1, 1, join(root, "bin", "weir.js"), "demo");
await import("../bin/weir.js");
