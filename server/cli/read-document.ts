import { readFile } from "node:fs/promises";
import { messageOf, WeirError } from "@/lib/errors";

/** Reads a JSON or YAML file that holds one document, or none. */
export async function readDocument(path: string): Promise<unknown> {
  const [document, ...others] = await readDocuments(path);
  if (others.length === 0) return document;
  throw new WeirError("invalid", `${path} holds several YAML documents. Join them into one.`);
}

/** JSON is YAML too, so one parser serves and points at the line. Empty documents are left out. */
export async function readDocuments(path: string): Promise<unknown[]> {
  const { parseAllDocuments } = await import("yaml");
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    const problem = cause.code === "ENOENT" ? "there is no such file" : cause.message;
    throw new WeirError("invalid", `Cannot read ${path}: ${problem}. Check the path.`);
  });

  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new WeirError("invalid", `${path} is not UTF-8 text. Save it as UTF-8.`);
  }
  try {
    return parseAllDocuments(text, { logLevel: "error", merge: true })
      .map((document) => {
        if (document.errors.length > 0) throw document.errors[0];
        const value: unknown = document.toJS();
        // Throws on an alias inside its own anchor, which no walk of the value would survive.
        JSON.stringify(value);
        return value;
      })
      .filter((value) => value !== null);
  } catch (error) {
    // Only the first line: the rest quotes the file, which may hold a password.
    const [problem] = messageOf(error).split(/:?\n/);
    throw new WeirError(
      "invalid",
      `${path} is not valid JSON or YAML: ${problem}. Correct it there.`,
    );
  }
}
