import { BadRecord } from "./bad-record";

export const MAX_VALUE_BYTES = 16 * 2 ** 20;

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function decodeText(bytes: Buffer, part = "value"): string {
  if (bytes.length > MAX_VALUE_BYTES) {
    throw new BadRecord(
      `The ${part} is larger than the limit of ${MAX_VALUE_BYTES / 2 ** 20} MB.`,
      null,
      "Too large",
    );
  }
  try {
    return utf8.decode(bytes);
  } catch {
    throw new BadRecord(`The ${part} is not UTF-8 text.`, null, "Not UTF-8");
  }
}
