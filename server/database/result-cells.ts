import { types } from "pg";
import type { SqlCell, SqlColumn } from "@/lib/schemas/sql";
import { parseDecimal, plainText } from "@/lib/values/decimal";

interface ResultType {
  name: string;
  kind: SqlColumn["kind"];
  read(text: string): SqlCell;
}

const asText = (text: string) => text;
/** NaN and the infinities have no place in JSON. */
const asNumber = (text: string) => (Number.isFinite(Number(text)) ? Number(text) : text);

function asDigits(text: string): string {
  const decimal = text.includes("E") ? parseDecimal(text) : null;
  return decimal ? plainText(decimal) : text;
}

function asIsoTime(text: string): string {
  const [, date, time, zone = ""] = /^(\d{4}-\d\d-\d\d) ([\d:.]+)([+-][\d:]+)?$/.exec(text) ?? [];
  if (!date || !time) return text;
  const isoZone = zone === "+00" ? "Z" : zone.replace(/^[+-]\d\d$/, "$&:00");
  return `${date}T${time.replace(/\.0+$/, "")}${isoZone}`;
}

/** Each type with its OID, and the OID of its array. */
const KNOWN_TYPES: [number, number, ResultType][] = [
  [16, 1000, { name: "boolean", kind: "boolean", read: (text) => text === "t" }],
  [21, 1005, { name: "smallint", kind: "number", read: asNumber }],
  [23, 1007, { name: "integer", kind: "number", read: asNumber }],
  [20, 1016, { name: "bigint", kind: "number", read: asText }],
  [700, 1021, { name: "real", kind: "number", read: asNumber }],
  [701, 1022, { name: "double precision", kind: "number", read: asNumber }],
  [1700, 1231, { name: "numeric", kind: "number", read: asDigits }],
  [1184, 1185, { name: "timestamptz", kind: "time", read: asIsoTime }],
  [1114, 1115, { name: "timestamp", kind: "time", read: asIsoTime }],
  [1082, 1182, { name: "date", kind: "time", read: asIsoTime }],
  [114, 199, { name: "json", kind: "json", read: asText }],
  [3802, 3807, { name: "jsonb", kind: "json", read: asText }],
  [25, 1009, { name: "text", kind: "text", read: asText }],
  [1043, 1015, { name: "text", kind: "text", read: asText }],
  [1042, 1014, { name: "character", kind: "text", read: asText }],
  [2950, 2951, { name: "uuid", kind: "text", read: asText }],
];

type TextArray = (string | null | TextArray)[];
const TEXT_ARRAY_OID: number = 1009;
const parseTextArray: (text: string) => TextArray = types.getTypeParser(TEXT_ARRAY_OID);

function jsonOf(item: TextArray[number], element: ResultType): string {
  if (item === null) return "null";
  if (Array.isArray(item)) return `[${item.map((child) => jsonOf(child, element)).join(",")}]`;
  const cell = element.read(item);
  const isLiteral = element.kind === "json" || (element.kind === "number" && /^-?\d/.test(item));
  return isLiteral ? String(cell) : JSON.stringify(cell);
}

const TYPES_BY_OID = new Map(
  KNOWN_TYPES.flatMap(([oid, arrayOid, type]): [number, ResultType][] => [
    [oid, type],
    [
      arrayOid,
      { name: `${type.name}[]`, kind: "json", read: (text) => jsonOf(parseTextArray(text), type) },
    ],
  ]),
);

export function resultTypeOf(oid: number): ResultType {
  const name = Object.entries(types.builtins).find(([, builtin]) => builtin === oid)?.[0];
  return (
    TYPES_BY_OID.get(oid) ?? { name: name?.toLowerCase() ?? "text", kind: "text", read: asText }
  );
}

/** CrateDB's text form of these does not escape quotes, so they are asked for in binary. */
export const isAmbiguousAsText = (oid: number) => oid === 1015 || oid === 1014;

export function readBinaryTextArray(bytes: Buffer): string {
  const dimensions = bytes.readInt32BE(0);
  const elements: (string | null)[] = [];
  for (let at = 12 + dimensions * 8; at < bytes.length; ) {
    const length = bytes.readInt32BE(at);
    elements.push(length < 0 ? null : bytes.toString("utf8", at + 4, at + 4 + length));
    at += 4 + Math.max(length, 0);
  }
  return JSON.stringify(elements);
}
