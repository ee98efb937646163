import { z } from "zod";
import { Offset } from "./topics";

const PayloadFormat = z
  .enum(["json", "text", "bytes"])
  .describe("For `bytes`, the text is base64.");

export const Payload = z
  .object({
    format: PayloadFormat,
    text: z.string(),
    cutFromBytes: z.int().optional().describe("The whole size, when `text` is only the start."),
  })
  .meta({ id: "Payload" });
export type Payload = z.infer<typeof Payload>;

export const Header = z.object({ name: z.string(), value: Payload.nullable() });

export const RecordLine = z
  .object({
    type: z.literal("record"),
    partition: z.int(),
    offset: Offset,
    timestamp: z.number().describe("Milliseconds since 1970."),
    key: Payload.nullable(),
    value: Payload.nullable().describe("Null is a tombstone."),
    headers: z.array(Header),
  })
  .meta({ id: "RecordLine" });
export type RecordLine = z.infer<typeof RecordLine>;

export const PrintLine = z
  .discriminatedUnion("type", [
    RecordLine,
    z.object({ type: z.literal("progress"), scanned: z.int(), matched: z.int() }),
    z.object({
      type: z.literal("done"),
      scanned: z.int(),
      matched: z.int(),
      stoppedBy: z.enum(["limit", "end"]),
      unreadable: z
        .array(z.object({ partition: z.int(), reason: z.string() }))
        .describe("Partitions that could not be read to their end."),
    }),
  ])
  .meta({ id: "PrintLine" });
export type PrintLine = z.infer<typeof PrintLine>;

export const PrintQuery = z.strictObject({
  from: z.enum(["beginning", "newest"]).default("beginning"),
  limit: z.coerce.number<number | string>().int().min(1).max(10_000_000).default(100),
  contains: z.string().max(10_000).optional().describe("Text in the key, value or a header."),
});
export type PrintQuery = z.infer<typeof PrintQuery>;

const NewPayload = z
  .union([z.null(), z.string(), z.strictObject({ format: PayloadFormat, text: z.string() })], {
    error: "Send null, text or { format, text }; write a JSON object as text",
  })
  .describe("Plain text is sent as it is; the format `json` is checked first.");

export const NewRecords = z.strictObject({
  records: z
    .array(
      z.strictObject({
        key: NewPayload.default(null),
        value: NewPayload,
        partition: z.int().min(0).optional().describe("By murmur2 of the key when left out."),
        headers: z.array(z.strictObject({ name: z.string(), value: NewPayload })).optional(),
      }),
    )
    .min(1)
    .max(100_000),
});
export type NewRecords = z.infer<typeof NewRecords>;

export const ProducedRecords = z.object({
  records: z.array(z.object({ partition: z.int(), offset: Offset })),
});
export type ProducedRecords = z.infer<typeof ProducedRecords>;
