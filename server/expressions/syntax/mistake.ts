import { WeirError } from "@/lib/errors";
import { abbreviate } from "@/lib/values/misfit";

/** What is wrong with a source text, and where. */
export class Mistake extends Error {
  constructor(
    readonly place: { start: number },
    message: string,
  ) {
    super(message);
  }
}

/** Runs `work`, and words any mistake in `source` for the person who typed it. */
export function pointingInto<Result>(source: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    throw new WeirError("invalid", `${describePlace(source, error.place.start)}: ${error.message}`);
  }
}

function describePlace(source: string, offset: number): string {
  const lines = source.slice(0, offset).split("\n");
  const column = [...(lines.at(-1) ?? "")].length + 1;
  const rest = source.slice(offset).split("\n", 1)[0]?.trim();
  const there = rest ? `at "${abbreviate(rest, 30)}"` : "at the end";
  return `Line ${lines.length}, column ${column}, ${there}`;
}

/** The name that `typed` is probably a slip for. */
export function closestName(typed: string, names: Iterable<string>): string | undefined {
  let closest: string | undefined;
  let fewestEdits = typed.length > 4 ? 3 : 2;
  for (const name of names) {
    const edits = editsBetween(typed, name);
    if (edits < fewestEdits) [closest, fewestEdits] = [name, edits];
  }
  return closest;
}

function editsBetween(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let row = 0; row < from.length; row++) {
    const edits = [row + 1];
    for (let column = 0; column < to.length; column++) {
      const replace = (above[column] ?? 0) + (from[row] === to[column] ? 0 : 1);
      edits.push(Math.min(replace, (above[column + 1] ?? 0) + 1, (edits[column] ?? 0) + 1));
    }
    above = edits;
  }
  return above[to.length] ?? 0;
}
