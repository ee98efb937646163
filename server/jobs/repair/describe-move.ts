import { formatCount, plural } from "@/lib/format/numbers";
import type { Move, MovePlan } from "@/lib/schemas/repair";
import { isMoved, type Leg } from "./plan-move";
import { describeStanding, type Standing } from "./read-position";
import type { Protection } from "./table-protection";

/** How the table takes a record for the second time; `edited` is `origin` under a changed spec. */
export type Replay = Protection | "edited" | "unknown";

const REPLAY_WORDS: Record<Replay, string> = {
  origin:
    "Their rows are written again under the same keys, so none is doubled, and no newer row is replaced.",
  edited:
    "Their rows are written again, and no newer row is replaced. A rewind removes no rows: where an edit of the job has changed a record's key or event time, or filters it out, its old row stays too. Reload to replace those.",
  key: "The table has no origin columns, so older values replace newer ones until the job has caught up.",
  none: "The table has no key, so each of their rows is stored a second time.",
  unknown: "The table could not be read. If it has no key, each row is stored a second time.",
};
const NAMED_PARTITIONS = 5;

const sum = <T>(items: T[], part: (item: T) => number) =>
  items.reduce((total, item) => total + Math.max(0, part(item)), 0);

/** What is gone whichever way the job goes on. */
export function describeLosses(standings: Standing[]): string[] {
  const troubled = (trouble: Standing["trouble"]) =>
    standings.filter((standing) => standing.trouble === trouble);
  const recreated = [...new Set(troubled("recreated").map(({ topic }) => topic))].map(
    (topic) =>
      `The topic \`${topic}\` was deleted and created again. Whatever the job had not read of the old one is lost.`,
  );

  const expired = troubled("expired");
  if (expired.length === 0) return recreated;
  const lostIn = ({ earliest, position }: Standing) => earliest - position;
  const places = expired
    .slice(0, NAMED_PARTITIONS)
    .map((it) => `${formatCount(lostIn(it))} in partition ${it.partition} of \`${it.topic}\``);
  const more = expired.length > NAMED_PARTITIONS ? ", and the rest in other partitions" : "";
  return [
    ...recreated,
    `Kafka removed ${plural(sum(expired, lostIn), "offset")} before the job read them: ${places.join(", ")}${more}.`,
  ];
}

export function describeMove(legs: Leg[], move: Move, replay: Replay): MovePlan {
  const moved = legs.filter(isMoved);
  const readAgain = sum(moved, (leg) => (leg.trouble ? 0 : leg.position - leg.after));
  const neverRead = sum(moved, (leg) => leg.after - (leg.trouble ? leg.earliest : leg.position));

  const consequences = describeLosses(legs);
  const say = (applies: boolean, words: string) => applies && consequences.push(words);
  say(moved.length === 0, "The position stays as it is.");
  say(readAgain > 0, `The job reads up to ${plural(readAgain, "record")} again.`);
  say(readAgain > 0, REPLAY_WORDS[replay]);
  say(
    neverRead > 0,
    `The job passes over up to ${plural(neverRead, "record")} that Kafka holds, and never reads them.`,
  );
  if (move.action === "rewind") consequences.push(...describeUnreachable(legs, move));
  if (move.action === "recover" && move.to === "beginning") {
    const waiting = sum(moved, ({ end, after }) => end - after);
    say(
      true,
      `The job continues from the earliest that Kafka holds, with up to ${plural(waiting, "record")} to read there.`,
    );
  }
  say(
    moved.some(({ trouble }) => trouble === "recreated"),
    "The new topic's records count as a new generation, so they are not taken for the old one's. Stored rows stay.",
  );

  return {
    consequences,
    readAgain,
    neverRead,
    changesNothing: moved.length === 0,
    partitions: legs.map((leg) => ({ ...describeStanding(leg), after: String(leg.after) })),
  };
}

function describeUnreachable(legs: Leg[], { to }: Move): string[] {
  if (typeof to === "object" && "time" in to) {
    const cut = legs.filter(({ wanted, earliest }) => wanted === earliest && earliest > 0).length;
    const words = `Kafka may no longer hold all records since that time: the rewind reaches its earliest in ${plural(cut, "partition")}.`;
    return cut > 0 ? [words] : [];
  }
  const gone = sum(legs, ({ earliest, wanted }) => earliest - wanted);
  const words = `Kafka no longer holds ${plural(gone, "earlier offset")}. Their rows stay as they are.`;
  return gone > 0 ? [words] : [];
}
