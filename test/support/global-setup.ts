import { readFileSync } from "node:fs";

export default async function setup(project) {
  project.provide("servers", JSON.parse(readFileSync(process.env.TEST_SERVERS, "utf8")));
}
