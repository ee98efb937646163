import fc from "fast-check";
import { expect, test } from "vitest";
import { describePayload, payloadBytes } from "./payload";

test.each([
  ['{"id":9007199254740993,"t":48.0}', "json"],
  [" [1, 2]\n", "json"],
  ["null", "json"],
  ['{"open":', "text"],
  ["<b>hi</b>", "text"],
  ["żółć\t🌊\r\n", "text"],
  ["\ufeff{}", "text"],
  ["", "text"],
])("%j is shown unchanged, as %s", (text, format) => {
  expect(describePayload(Buffer.from(text))).toEqual({ format, text });
});

test("null stays null, and binary becomes base64 even when it is valid UTF-8", () => {
  expect(describePayload(null)).toBeNull();
  expect(describePayload(Buffer.from([0xff, 0xfe]))).toEqual({ format: "bytes", text: "//4=" });
  expect(describePayload(Buffer.from([0, 0, 0, 1]))).toEqual({ format: "bytes", text: "AAAAAQ==" });
});

test("a long payload is cut between characters, and says how long it was", () => {
  expect(describePayload(Buffer.from("a🌊🌊"), 7)).toEqual({
    format: "text",
    text: "a🌊",
    cutFromBytes: 9,
  });
  expect(describePayload(Buffer.alloc(9, 0xff), 3)).toEqual({
    format: "bytes",
    text: "////",
    cutFromBytes: 9,
  });
  const json = describePayload(Buffer.from(JSON.stringify({ long: "x".repeat(70_000) })));
  expect(json.format).toBe("json");
  expect(json.text).toHaveLength(65_536);
});

test("whatever is described whole turns back into the same bytes", () => {
  const texts = fc.oneof(fc.json(), fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(fc.oneof(texts, fc.uint8Array()), (source) => {
      const bytes = Buffer.from(source);
      expect(payloadBytes(describePayload(bytes))).toEqual(bytes);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  [{ format: "json", text: "" }, "not valid JSON"],
  [{ format: "bytes", text: "AP8*" }, "not valid base64"],
  [{ format: "bytes", text: "A" }, "not valid base64"],
  ["\ud83c", "surrogate"],
])("%j is refused instead of being changed", (payload, fault) => {
  expect(() => payloadBytes(payload, "The key")).toThrow(new RegExp(`^The key .*${fault}`));
});
