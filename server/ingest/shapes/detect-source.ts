import { WeirError } from "@/lib/errors";
import type { JobSource } from "@/lib/schemas/job-source";
import { ExactNumber, type Json } from "@/lib/values/json";
import { parseIsoTime } from "@/lib/values/time";
import { BadRecord } from "@/server/formats/bad-record";
import { isConnectEnvelope } from "@/server/formats/connect";
import { parseCsv } from "@/server/formats/csv";
import { decodeJson } from "@/server/formats/json";
import { decodeText } from "@/server/formats/text";
import type { KafkaRecord } from "@/server/kafka/types";

const DELIMITERS = [",", ";", "\t", "|"];

export function isSettled({ format, envelope, csv }: JobSource): boolean {
  return format === "csv" ? Boolean(csv?.delimiter && csv.columns) : Boolean(format && envelope);
}

/** Fills in the format, envelope and CSV layout that the spec leaves open, as far as the records show. */
export function detectSource(source: JobSource, records: KafkaRecord[]): JobSource {
  if (isSettled(source)) return source;
  const oldestFirst = records.toSorted((a, b) => a.timestamp - b.timestamp || a.offset - b.offset);
  const texts = readable(oldestFirst, ({ value }) => (value ? decodeText(value) : "")).filter(
    (text) => text.trim(),
  );
  const jsonTexts = texts.filter((text) => /^\s*[{[]/.test(text));
  const layout = layoutOf(texts, source.csv?.delimiter);

  // One line with a comma in it is not yet a table.
  const looksLikeCsv =
    layout.width > 1 && layout.lines.length > Math.max(1, 2 * jsonTexts.length, texts.length / 2);
  const format =
    source.format ??
    (source.csv || looksLikeCsv ? "csv" : jsonTexts.length > 0 ? "json" : undefined);
  if (format === "csv" && texts.length > 0) {
    const csv = {
      delimiter: layout.delimiter,
      columns: source.csv?.columns ?? headerOf(layout.lines),
    };
    return { ...source, format, csv };
  }

  const values = readable(jsonTexts, (text) => decodeJson(text, false));
  if (format !== "json" || values.length === 0) return source;
  const isWrapped = values.filter(isConnectEnvelope).length > values.length / 2;
  return { ...source, format, envelope: source.envelope ?? (isWrapped ? "connect" : "none") };
}

function readable<From, To>(items: From[], read: (item: From) => To): To[] {
  return items.flatMap((item) => {
    try {
      return [read(item)];
    } catch (thrown) {
      if (thrown instanceof BadRecord) return [];
      throw thrown;
    }
  });
}

/** The delimiter under which most lines have the same number of cells, and those lines. */
function layoutOf(texts: string[], given: string | undefined) {
  const layouts = (given ? [given] : DELIMITERS).flatMap((delimiter) => {
    const lines = readable(texts, (text) => parseCsv(text, delimiter, true)).flat();
    return [...new Set(lines.map(({ length }) => length))].map((width) => ({
      delimiter,
      width,
      lines: lines.filter(({ length }) => length === width),
    }));
  });
  const [best] = layouts.sort(
    (a, b) =>
      Number(b.width > 1) - Number(a.width > 1) ||
      b.lines.length - a.lines.length ||
      b.width - a.width,
  );
  return best ?? { delimiter: given ?? ",", width: 0, lines: [] };
}

const isTyped = (cell: Json | undefined) =>
  cell instanceof ExactNumber ||
  typeof cell === "boolean" ||
  (typeof cell === "string" && (parseIsoTime(cell, 3) !== null || /^[-+]?[\d.,]+$/.test(cell)));

/** A line of distinct words over a column of numbers or times. Without one, data could be taken for names. */
function headerOf(lines: Json[][]): string[] {
  const hasTypedColumn = lines[0]?.some(
    (_, index) => lines.filter((cells) => isTyped(cells[index])).length >= lines.length / 2,
  );
  const header = lines.find(
    (cells) =>
      new Set(cells).size === cells.length &&
      cells.every((cell) => typeof cell === "string" && cell.trim() && !isTyped(cell)),
  );
  if (header && hasTypedColumn) return header.map((name) => String(name).trim());
  throw new WeirError(
    "invalid",
    `The records are delimited text with ${lines[0]?.length ?? 0} fields, but no sampled line is clearly a header. Name the fields in source.csv.columns.`,
  );
}
