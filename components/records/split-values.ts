import { messageOf } from "@/lib/errors";

export type JsonValues = { values: string[] } | { problem: string };

/** Only checks: the text is sent as typed, since parsing would round its numbers. */
function problemWith(json: string): string | null {
  try {
    JSON.parse(json);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

/** Reads typed text as one JSON document, or else as one on each line. */
export function splitValues(text: string): JsonValues {
  const whole = text.trim();
  if (whole === "") return { values: [] };
  const documentProblem = problemWith(whole);
  if (!documentProblem) return { values: [whole] };

  const values: string[] = [];
  for (const [index, untrimmed] of text.split("\n").entries()) {
    const line = untrimmed.trim();
    if (line === "") continue;
    const lineProblem = problemWith(line);
    if (!lineProblem) values.push(line);
    // With no good line before it, this is more likely one broken document.
    else if (values.length === 0) return { problem: `This is not JSON: ${documentProblem}.` };
    else return { problem: `Line ${index + 1} is not JSON: ${lineProblem}.` };
  }
  return { values };
}
