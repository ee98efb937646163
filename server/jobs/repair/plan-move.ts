import { WeirError } from "@/lib/errors";
import type { Move } from "@/lib/schemas/repair";
import type { Cluster } from "@/server/kafka/cluster";
import { partitionKey } from "@/server/kafka/protocol/by-topic";
import { byPartition } from "@/server/runtime/checkpoint";
import { requireOffsets } from "@/server/runtime/positions";
import type { Standing } from "./read-position";

export interface Leg extends Standing {
  /** What was asked for, which Kafka may no longer hold. */
  wanted: number;
  after: number;
}

export const isMoved = ({ position, after, trouble }: Leg) =>
  after !== position || trouble !== null;

/** Where each partition would be after the move. */
export async function planMove(
  cluster: Cluster,
  standings: Standing[],
  move: Move,
): Promise<Leg[]> {
  refuseWrongAction(standings, move);
  const targets = await targetsOf(cluster, standings, move);
  return standings.map((standing, index) => {
    const { position, earliest, end, trouble } = standing;
    const wanted = targets[index] ?? position;
    const held = Math.min(Math.max(wanted, earliest), end);
    const after = {
      rewind: Math.min(position, held),
      skip: Math.max(position, held),
      recover: trouble ? held : position,
    }[move.action];
    return { ...standing, wanted, after: targets[index] === undefined ? position : after };
  });
}

function refuseWrongAction(standings: Standing[], { action }: Move): void {
  const troubled = standings.find(({ trouble }) => trouble !== null);
  if (troubled && action !== "recover") {
    throw new WeirError(
      "conflict",
      `Kafka no longer holds the job's position in ${troubled.topic}. First choose where it continues, with the action "recover".`,
    );
  }
  if (!troubled && action === "recover") {
    throw new WeirError(
      "conflict",
      "Kafka holds the job's position, so there is nothing to recover from. Resume the job, or rewind or skip.",
    );
  }
}

async function targetsOf(
  cluster: Cluster,
  standings: Standing[],
  { to, action }: Move,
): Promise<(number | undefined)[]> {
  if (to === "beginning") return standings.map(() => 0);
  if (to === "end") return standings.map(({ end }) => end);
  if ("time" in to) {
    const found = await requireOffsets(cluster, standings, Date.parse(to.time));
    return found.map(({ offset }) => offset);
  }

  const known = byPartition(standings);
  const targets = new Map<string, number>();
  for (const target of to.offsets) {
    const problem = targets.has(partitionKey(target))
      ? "it is named twice. Give one offset"
      : problemWith(target.offset, known.get(partitionKey(target)), action);
    if (problem) {
      throw new WeirError(
        "invalid",
        `Cannot ${action} partition ${target.partition} of ${target.topic}: ${problem}.`,
      );
    }
    targets.set(partitionKey(target), Number(target.offset));
  }
  return standings.map((standing) => targets.get(partitionKey(standing)));
}

function problemWith(text: string, standing: Standing | undefined, action: Move["action"]) {
  if (!standing) return "the job does not read it. Check the topic and the number";
  if (!/^\d+$/.test(text)) return "an offset is a whole number from 0. Correct it";
  const { position, end } = standing;
  if (Number(text) > end) return `it ends at ${end}. Choose an offset up to that`;
  if (action === "rewind" && Number(text) > position)
    return `the job is only at ${position}. Choose an offset up to that, or skip instead`;
  return null;
}
