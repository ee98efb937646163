import { readFile } from "node:fs/promises";
import { messageOf, WeirError } from "@/lib/errors";

/** Reads a JSON or YAML file. JSON is YAML too, so one parser serves and points at the line. */
export async function readDocument(path: string): Promise<unknown> {
  const { parse } = await import("yaml");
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
    return parse(text, { logLevel: "error" });
  } catch (error) {
    // Only the first line: the rest quotes the file, which may hold a password.
    const [problem] = messageOf(error).split(/:?\n/);
    throw new WeirError(
      "invalid",
      `${path} is not valid JSON or YAML: ${problem}. Correct it there.`,
    );
  }
}
