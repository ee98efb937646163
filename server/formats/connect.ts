import { parseDecimal, plainText } from "@/lib/values/decimal";
import {
  DeclaredNumber,
  ExactNumber,
  isJsonObject,
  type Json,
  type JsonObject,
} from "@/lib/values/json";
import { DAY_MS } from "@/lib/values/time";

/** What Kafka Connect's JsonConverter writes when `schemas.enable` is on. */
export function isConnectEnvelope(value: Json): value is JsonObject {
  if (!isJsonObject(value) || Object.keys(value).length !== 2 || !("payload" in value))
    return false;
  return value.schema === null || (isJsonObject(value.schema) && "type" in value.schema);
}

/** The payload, with the logical types that only the schema explains written out. */
export function unwrapConnect({ schema, payload }: JsonObject): Json {
  return convert(payload ?? null, schema);
}

function convert(value: Json, schema: Json | undefined): Json {
  if (value === null || !isJsonObject(schema)) return value;
  if (Array.isArray(value)) return value.map((element) => convert(element, schema.items));
  if (!isJsonObject(value)) return logicalValue(value, schema) ?? value;

  const fields = Array.isArray(schema.fields) ? schema.fields.filter(isJsonObject) : [];
  const schemas = new Map(fields.map((field) => [field.field, field]));
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [
      key,
      convert(child, schemas.get(key) ?? schema.values),
    ]),
  );
}

function logicalValue(value: Json, schema: JsonObject): Json | undefined {
  const count = value instanceof ExactNumber ? Number(value.literal) : value;
  switch (schema.name) {
    case "org.apache.kafka.connect.data.Timestamp":
      return isoTime(count, 1);
    case "org.apache.kafka.connect.data.Date":
      return isoTime(count, DAY_MS)?.slice(0, -14);
    case "org.apache.kafka.connect.data.Time":
      return isoTime(count, 1)?.slice(-13, -1);
    case "org.apache.kafka.connect.data.Decimal":
      return typeof value === "string" && isJsonObject(schema.parameters)
        ? decimalFrom(value, Number(schema.parameters.scale))
        : undefined;
    default:
      return value instanceof ExactNumber && /^int\d+$/.test(String(schema.type))
        ? new DeclaredNumber(value.literal, "integer")
        : undefined;
  }
}

function isoTime(count: Json, unitMs: number): string | undefined {
  return (typeof count === "number" && new Date(count * unitMs).toJSON()) || undefined;
}

/** The bytes are a big-endian, two's-complement integer. */
function decimalFrom(base64: string, scale: number): ExactNumber | undefined {
  const bytes = Buffer.from(base64, "base64");
  if (bytes.length === 0 || bytes.length > 1000 || !(Math.abs(scale) <= 1000)) return undefined;
  const unscaled = BigInt.asIntN(bytes.length * 8, BigInt(`0x${bytes.toString("hex")}`));
  const decimal = parseDecimal(`${unscaled}e${-scale}`);
  return decimal
    ? new DeclaredNumber(plainText(decimal), "decimal", Math.max(scale, 0))
    : undefined;
}
