import { WeirError } from "@/lib/errors";
import type { JobSource } from "@/lib/schemas/job-source";
import { ExactNumber, type Json } from "@/lib/values/json";
import { parseIsoTime } from "@/lib/values/time";
import { BadRecord } from "@/server/formats/bad-record";
import { isConnectEnvelope } from "@/server/formats/connect";
import { isReordering, namesIn, parseCsv } from "@/server/formats/csv";
import { decodeJson } from "@/server/formats/json";
import { decodeText } from "@/server/formats/text";
import type { KafkaRecord } from "@/server/kafka/types";

const DELIMITERS = [",", ";", "\t", "|"];

export function isSettled({ format, envelope, csv }: JobSource): boolean {
  return format === "csv" ? Boolean(csv?.delimiter && csv.columns) : Boolean(format && envelope);
}

interface Line {
  cells: Json[];
  /** Nothing came before it in its partition. */
  isFirst: boolean;
}

/**
 * Fills in the format, envelope and CSV layout that the spec leaves open, as far as the records
 * show. Throws `invalid` for delimited text whose fields' names are unclear.
 */
export function detectSource(source: JobSource, records: KafkaRecord[]): JobSource {
  if (isSettled(source)) return source;
  const oldestFirst = records.toSorted((a, b) => a.timestamp - b.timestamp || a.offset - b.offset);
  const texts = readable(oldestFirst, ({ value, offset }) => ({
    text: value ? decodeText(value) : "",
    offset,
  })).filter(({ text }) => text.trim());
  const jsonLike = texts.filter(({ text }) => /^\s*[{[]/.test(text));

  const isCsv = source.format === "csv" || source.csv !== undefined;
  if (
    isCsv ? texts.length > 0 : source.format === undefined && jsonLike.length < texts.length / 3
  ) {
    const { delimiter, width, lines } = layoutOf(texts, source.csv?.delimiter);
    if (isCsv || (width > 1 && lines.length >= texts.length / 2)) {
      return {
        ...source,
        format: "csv",
        csv: { delimiter, columns: source.csv?.columns ?? headerOf(lines) },
      };
    }
  }

  const values = readable(jsonLike, ({ text }) => decodeJson(text, false));
  if (isCsv || values.length === 0) return source;
  const isWrapped = values.filter(isConnectEnvelope).length > values.length / 2;
  return {
    ...source,
    format: "json",
    envelope: source.envelope ?? (isWrapped ? "connect" : "none"),
  };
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
function layoutOf(texts: { text: string; offset: number }[], given: string | undefined) {
  const layouts = (given ? [given] : DELIMITERS).flatMap((delimiter) => {
    const lines = readable(texts, ({ text, offset }) =>
      parseCsv(text, delimiter, true).map(
        (cells, index): Line => ({ cells, isFirst: offset + index === 0 }),
      ),
    ).flat();
    return [...new Set(lines.map(({ cells }) => cells.length))].map((width) => ({
      delimiter,
      width,
      lines: lines.filter(({ cells }) => cells.length === width),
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

/** Distinct words, of which a few may be missing, as above a data frame's index. */
function looksLikeHeader({ cells }: Line): boolean {
  const words = cells.filter((cell) => typeof cell === "string" && !isTyped(cell));
  return (
    words.length > cells.length / 2 &&
    cells.every((cell) => cell === null || words.includes(cell)) &&
    new Set(namesIn(cells)).size === cells.length
  );
}

/** An opening line of words over a column of numbers or times. Without one, data could be taken for names. */
function headerOf(lines: Line[]): string[] {
  const hasTypedColumn = lines[0]?.cells.some(
    (_, index) => lines.filter(({ cells }) => isTyped(cells[index])).length >= lines.length / 2,
  );
  const header = lines.find(
    (line, index) => (index === 0 || line.isFirst) && looksLikeHeader(line),
  );
  if (!header || !hasTypedColumn) {
    throw new WeirError(
      "invalid",
      `The records look like delimited text with ${lines[0]?.cells.length ?? 0} fields, but no sampled line is clearly a header. Name the fields in source.csv.columns, or set source.format.`,
    );
  }

  const names = namesIn(header.cells);
  const other = lines.find(
    (line) =>
      looksLikeHeader(line) &&
      namesIn(line.cells).join() !== names.join() &&
      (line.isFirst || isReordering(line.cells, names)),
  );
  if (!other) return names;
  throw new WeirError(
    "invalid",
    `The sample has two headers, (${names.join(", ")}) and (${namesIn(other.cells).join(", ")}), but fields are read by position. Use a job for each layout.`,
  );
}
