import { groupOfJob } from "@/lib/schemas/job-spec";
import type { Move, MovePlan, Position } from "@/lib/schemas/repair";
import { displayName } from "@/server/database/table";
import { openPipeline } from "@/server/ingest/pipeline";
import type { JobContext } from "@/server/jobs/job-context";
import { waitUntilReleased } from "@/server/jobs/wait-until-released";
import { commitWithoutMember } from "@/server/kafka/groups";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import type { CommittedOffset } from "@/server/kafka/types";
import { byPartition, checkpointOf } from "@/server/runtime/checkpoint";
import { RedriveStore } from "@/server/store/redrive-store";
import { describeLosses, describeMove, type Replay } from "./describe-move";
import { indexDeadLetters } from "./index-dead-letters";
import { movedCommits } from "./moved-commits";
import { Claim, perJob } from "./per-job";
import { type Leg, planMove } from "./plan-move";
import { describeStanding, generationIn, readPosition } from "./read-position";
import { protectionOf } from "./table-protection";

const DONE = { rewind: "Rewound.", skip: "Skipped ahead.", recover: "Recovered the position." };

const claimOf = perJob(
  () => new Claim("This job's position is being moved already. Wait for that, then look again."),
);

export async function describePosition(context: JobContext, name: string): Promise<Position> {
  const { standings } = await readPosition(context, name);
  return { partitions: standings.map(describeStanding), losses: describeLosses(standings) };
}

export async function previewMove(context: JobContext, name: string, move: Move) {
  const { standings } = await readPosition(context, name);
  const legs = await planMove(context.cluster, standings, move);
  return describeMove(legs, move, await replayOf(context, name, move));
}

/** If the console dies on the way, the job stays paused, at its old position or its new one. */
export async function movePosition(
  context: JobContext,
  name: string,
  move: Move,
): Promise<MovePlan> {
  const { store, board } = context;
  // A move that is refused must not interrupt the job.
  await previewMove(context, name, move);
  if (move.action === "rewind") await indexDeadLetters(context, name);

  const claim = claimOf(context, name);
  claim.take();
  const { paused, haltReason } = store.get(name);
  const wasRunning = !paused && haltReason === null;
  let shouldResume = wasRunning;
  try {
    if (wasRunning) store.pause(name);
    board.announceChange();
    await waitUntilReleased(context, name);
    const plan = await moveStoppedJob(context, name, move);
    // Recovering removes the halt's cause. Any other halt is still the operator's to resume.
    if (move.action === "recover") shouldResume = !paused;
    return plan;
  } finally {
    claim.release();
    if (shouldResume) store.resume(name);
    board.announceChange();
  }
}

async function moveStoppedJob(context: JobContext, name: string, move: Move): Promise<MovePlan> {
  const { store, cluster, timeline, log } = context;
  const { commits, standings } = await readPosition(context, name);
  const legs = await planMove(cluster, standings, move);
  const plan = describeMove(legs, move, await replayOf(context, name, move));
  if (plan.changesNothing) return plan;

  if (move.action === "rewind") await expectSecondReading(context, name, legs, commits);
  const moved = movedCommits(legs, commits, await ownerOf(context, name, commits));
  await commitWithoutMember(cluster, groupOfJob(name), moved);
  const movedTopics = new Set(moved.map(({ topic }) => topic));
  store.savePositions(name, [...moved, ...commits.filter(({ topic }) => !movedTopics.has(topic))]);

  timeline.add(name, {
    kind: "moved",
    message: [DONE[move.action], ...plan.consequences].join(" "),
  });
  log.info({ job: name, move }, "position moved");
  return plan;
}

/** Lets the ledger tell a dead letter that is counted again from a copy that a crash left. */
async function expectSecondReading(
  context: JobContext,
  name: string,
  legs: Leg[],
  commits: CommittedOffset[],
): Promise<void> {
  await indexDeadLetters(context, name);
  const committed = byPartition(commits);
  new RedriveStore(context.sqliteStore, name).expectSecondReading(
    legs.map((leg) => ({
      ...leg,
      generation: generationIn(committed.get(partitionKey(leg))),
      from: leg.after,
      to: leg.position,
    })),
  );
}

async function ownerOf({ store, database }: JobContext, name: string, commits: CommittedOffset[]) {
  const [owner] = commits.flatMap((commit) => checkpointOf(commit)?.owner ?? []);
  return owner ?? displayName(await database().resolve(store.get(name).spec.destination.table));
}

async function replayOf(context: JobContext, name: string, { action }: Move): Promise<Replay> {
  if (action !== "rewind") return "unknown"; // Only a rewind repeats records.
  const { cluster, store } = context;
  try {
    const { spec, revision } = store.get(name);
    const pipeline = await openPipeline(spec, { cluster, database: context.database() });
    const protection = await protectionOf(pipeline);
    return protection === "origin" && revision > 1 ? "edited" : protection;
  } catch {
    return "unknown";
  }
}
