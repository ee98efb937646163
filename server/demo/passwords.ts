import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { readSaved, save } from "./saved";

// Hexadecimal, so that a password needs no escaping in SQL or in a URL.
const Passwords = z.object({ weir: z.hex(), admin: z.hex() });
export type Passwords = z.infer<typeof Passwords>;

const randomPassword = () => randomBytes(18).toString("hex");

/** The passwords of the database in this folder, made up on first use. */
export function passwordsIn(dir: string): Passwords {
  const file = join(dir, "passwords.json");
  const saved = readSaved(file, Passwords);
  if (saved) return saved;

  const passwords = { weir: randomPassword(), admin: randomPassword() };
  save(file, passwords);
  return passwords;
}
