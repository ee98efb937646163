import { fileURLToPath } from "node:url";
import manifest from "@/package.json";

export const VERSION = manifest.version;

/** This file is one folder below the root, both in `server` and bundled into `dist`. */
export const PACKAGE_ROOT = fileURLToPath(new URL("..", import.meta.url));
