import { build } from "./steps/build.js";
import { install } from "./steps/install.js";
import { exitWith } from "./steps/run.js";

const args = process.argv.slice(2);
const unknown = args.find((arg) => !["--server", "--force"].includes(arg));
if (unknown) exitWith(new Error(`Unknown option ${unknown}. Use --server or --force.`));

await install().catch(exitWith);
await build({ serverOnly: args.includes("--server"), force: args.includes("--force") }).catch(
  exitWith,
);
