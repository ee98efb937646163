import { isWeirError } from "@/lib/errors";
import { formatCount, plural } from "@/lib/format/numbers";
import type { LetterSelection, RedriveProgress } from "@/lib/schemas/repair";
import type { JobContext } from "@/server/jobs/job-context";
import { fetchLetters, pageOf } from "./fetch-letters";
import { indexDeadLetters } from "./index-dead-letters";
import { Claim, perJob } from "./per-job";
import { Redriver, type Tally } from "./redriver";

const PAGE_LETTERS = 2000;

const claimOf = perJob(
  () => new Claim("This job's dead letters are being redriven already. Wait for that to end."),
);

export const watchForRedrives = (context: JobContext, name: string) =>
  claimOf(context, name).watch();

/** What can be refused is refused here, while the reply can still have a status. */
export async function startRedrive(
  context: JobContext,
  name: string,
  selection: LetterSelection,
  signal: AbortSignal,
): Promise<AsyncIterable<RedriveProgress[]>> {
  claimOf(context, name).refuseIfTaken();
  const index = await indexDeadLetters(context, name);
  const total = index.count(selection);
  // Letters that arrive from here on are not part of it.
  const belowId = (index.newest(selection, 1)[0]?.id ?? 0) + 1;
  const tally: Tally = { written: 0, replaced: 0, skipped: 0, deadLetters: 0, deferred: 0 };
  const line = (type: RedriveProgress["type"], remark = ""): RedriveProgress[] => [
    { type, total, ...tally, message: `${describe(tally, total)} ${remark}`.trim() },
  ];

  async function* pages(): AsyncGenerator<RedriveProgress[], string> {
    const redriver = await Redriver.open(context, name, tally);
    try {
      // Newest first: where a redrive must not overwrite, a key's first row is the one that stays.
      let page = pageOf(index, selection, PAGE_LETTERS, belowId);
      while (page.length > 0 && !signal.aborted) {
        yield line("progress");
        await redriver.redrive(await fetchLetters(context.cluster, name, index, page));
        await indexDeadLetters(context, name);
        page = pageOf(index, selection, PAGE_LETTERS, page.at(-1)?.id);
      }
      return await redriver.caveat();
    } finally {
      redriver.close();
      if (triedIn(tally) > 0)
        context.timeline.add(name, { kind: "redrive", message: describe(tally, total) });
    }
  }

  async function* lines(): AsyncGenerator<RedriveProgress[]> {
    try {
      const caveat = yield* claimOf(context, name).during(pages());
      yield line("done", caveat);
    } catch (error) {
      context.log.warn({ err: error, job: name }, "a redrive stopped");
      const cause = isWeirError(error) ? error.message : "Weir's log has the cause.";
      yield line("failed", `The redrive stopped, and is safe to repeat. ${cause}`);
    }
  }
  return lines();
}

const triedIn = ({ written, replaced, skipped, deadLetters }: Tally) =>
  written + replaced + skipped + deadLetters;

function describe(tally: Tally, total: number): string {
  const outcomes = Object.entries({
    written: tally.written,
    "replaced by another row of the same key": tally.replaced,
    skipped: tally.skipped,
    "failed again": tally.deadLetters,
    "left for the job to read again": tally.deferred,
  }).flatMap(([words, count]) => (count > 0 ? `${formatCount(count)} ${words}` : []));
  const tried = triedIn(tally);
  const share = tried < total ? `${formatCount(tried)} of ` : "";
  const details = outcomes.length > 0 ? `: ${outcomes.join(", ")}` : "";
  return `Redrove ${share}${plural(total, "dead letter")}${details}.`;
}
