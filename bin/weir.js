#!/usr/bin/env node
import { existsSync } from "node:fs";
import { requireSupportedNode } from "./node-version.js";

requireSupportedNode();

const cli = new URL("../dist/cli.js", import.meta.url);
if (!existsSync(cli)) {
  console.error("Weir is not built yet. Run `npm run build` in its folder, then try again.");
  process.exit(1);
}

process.setSourceMapsEnabled(true);
import(cli.href);
