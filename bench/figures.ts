export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN;
}

export async function secondsTaken(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

export const whole = (value: number) => Math.round(value).toLocaleString("en-US");

export const verdict = (isMet: boolean, target: string) =>
  `${isMet ? "meets" : "MISSES"} ${target}`;

export function printRow(name: string, ...cells: string[]): void {
  console.log(`  ${name.padEnd(26)}${cells.join("   ")}`);
}
