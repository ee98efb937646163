import { isUtf8 } from "node:buffer";
import { messageOf, WeirError } from "@/lib/errors";
import type { Payload } from "@/lib/schemas/records";

const DEFAULT_MAX_BYTES = 64 * 1024;

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what marks bytes as binary
const CONTROL_CHARACTER = /[\u0000-\u0008\u000b\u000c\u000e-\u001a\u001c-\u001f]/;
const JSON_START = /^\s*(?:[-\d"[{]|true|false|null)/;
const JSON_CONTAINER_START = /^\s*(?:\{\s*"|\[\s*[-\d"[{])/;

/**
 * Shows a key, value or header as JSON, as text, or else as base64. The text is never rewritten,
 * so numbers stay exact. Beyond `maxBytes` it is cut, and its format is judged by the start.
 */
export function describePayload(
  bytes: Buffer | null,
  maxBytes = DEFAULT_MAX_BYTES,
): Payload | null {
  if (bytes === null) return null;
  const isCut = bytes.length > maxBytes;
  const cut = isCut ? { cutFromBytes: bytes.length } : undefined;
  const shown = isCut ? bytes.subarray(0, characterStart(bytes, maxBytes)) : bytes;
  const text = isUtf8(shown) ? shown.toString() : undefined;
  if (text === undefined || CONTROL_CHARACTER.test(text)) {
    return { format: "bytes", text: bytes.toString("base64", 0, maxBytes), ...cut };
  }
  const isJson = isCut
    ? JSON_CONTAINER_START.test(text)
    : JSON_START.test(text) && findJsonFault(text) === undefined;
  return { format: isJson ? "json" : "text", text, ...cut };
}

/** The reverse: exactly the bytes that were typed. `subject` starts an error's sentence. */
export function payloadBytes(
  payload: Payload | string | null,
  subject = "The payload",
): Buffer | null {
  if (payload === null) return null;
  const { format, text } =
    typeof payload === "string" ? { format: "text", text: payload } : payload;
  const invalid = (fault: string) => new WeirError("invalid", `${subject} ${fault}`);

  if (format === "bytes") {
    // Node skips what it cannot decode, so only encoding again shows that nothing was lost.
    const bytes = Buffer.from(text, "base64");
    if (unpadded(bytes.toString("base64")) === unpadded(text)) return bytes;
    throw invalid("is not valid base64. Correct it, or send it as text.");
  }
  if (!text.isWellFormed()) {
    throw invalid("has half of a surrogate pair, which UTF-8 cannot hold. Send it as bytes.");
  }
  const fault = format === "json" ? findJsonFault(text) : undefined;
  if (fault) throw invalid(`is not valid JSON (${fault}). Correct it, or send it as text.`);
  return Buffer.from(text);
}

function findJsonFault(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Steps back from the middle of a UTF-8 character, which has at most three continuation bytes. */
function characterStart(bytes: Buffer, at: number): number {
  let start = at;
  while (start > Math.max(at - 3, 0) && (bytes.readUInt8(start) & 0xc0) === 0x80) start--;
  return start;
}

function unpadded(base64: string): string {
  return base64.replace(/\s/g, "").replace(/={1,2}$/, "");
}
