import { randomBytes } from "node:crypto";
import { inject } from "vitest";

/**
 * The real servers that every test file shares:
 * `{ kafka: { brokers }, cratedb: { url, adminUrl, httpUrl } | { missing }, postgres: { url, adminUrl } }`.
 */
export const servers = inject("servers");

/** A name that no other test uses, valid for a topic, group, job or table. */
export const uniqueName = (prefix) => `${prefix}_${randomBytes(5).toString("hex")}`;
