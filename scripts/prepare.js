// npm runs this after an install in the checkout, before packing, and on an install from git.
import { build } from "./steps/build.js";
import { exitWith } from "./steps/run.js";

if (!process.env.SKIP_PREPARE) await build().catch(exitWith);
