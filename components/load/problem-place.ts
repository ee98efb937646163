import type { Transform } from "@/lib/schemas/job-source";

/** The transform that an error is about. Errors name a place in a spec as `transforms.0`. */
export function transformAt(error: Error | null): number | null {
  const place = error?.message.match(/`transforms\.(\d+)[.`]/)?.[1];
  return place === undefined ? null : Number(place);
}

/** For showing under the transform itself, whose box has only one line. */
export const withoutPlace = ({ message }: Error) =>
  message.replace(/^At `transforms\.\d+`: /, "").replace(/^Line 1, column/, "At column");

export const isUnfinished = (transform: Transform) => Object.values(transform).includes("");
