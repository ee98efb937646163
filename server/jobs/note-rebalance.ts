import { plural } from "@/lib/format/numbers";
import { byPartition } from "@/server/runtime/checkpoint";
import type { JobContext } from "./job-context";

/** Puts a new division of the job's partitions on its timeline, once it has settled. */
export function noteRebalance(
  { board, timeline }: JobContext,
  name: string,
  partitionCount: number,
): void {
  const holders = board.reportsOn(name).filter(({ partitions }) => partitions.length > 0);
  const held = holders.flatMap(({ partitions }) => partitions);
  // In the middle of a rebalance some partitions have two holders, or none.
  const isSettled = held.length === partitionCount && byPartition(held).size === partitionCount;
  if (!isSettled || holders.length === 0) return;

  const shares = holders
    .map(
      ({ worker, partitions }) => `\`${worker}\` holds ${plural(partitions.length, "partition")}`,
    )
    .sort();
  const message = `${shares.join("; ")}.`;
  if (message !== timeline.lastMessage(name, "rebalanced"))
    timeline.add(name, { kind: "rebalanced", message });
}
