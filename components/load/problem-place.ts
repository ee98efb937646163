import type { Transform } from "@/lib/schemas/job-source";

/** The transform that an error is about. Errors name a place in a spec as `transforms.0`. */
export function transformAt(error: Error | null): number | null {
  const place = error?.message.match(/`transforms\.(\d+)[.`]/)?.[1];
  return place === undefined ? null : Number(place);
}

/** For showing under the transform itself, whose box has only one line. */
export const withoutPlace = ({ message }: Error) =>
  message.replace(/^At `transforms\.\d+`: /, "").replace(/^Line 1, column/, "At column");

/** Delimited text with no header fails before any preview can say that it is delimited text. */
export const isAboutCsv = (error: Error | null) => error?.message.includes("source.csv") ?? false;

export const isUnfinished = (transform: Transform) => Object.values(transform).includes("");
