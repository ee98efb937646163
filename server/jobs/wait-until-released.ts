import { groupOfJob } from "@/lib/schemas/job-spec";
import { describeGroup } from "@/server/kafka/groups";
import { removeDeadLocalMembers } from "@/server/runtime/local-members";
import { DRAIN_MS } from "@/server/runtime/run-assignment";
import { sleep } from "@/server/waiting";
import type { JobContext } from "./job-context";

/** Gives a stopped job's workers time to drain. Kafka refuses changes to a group that one still holds. */
export async function waitUntilReleased(
  { board, cluster }: JobContext,
  name: string,
): Promise<void> {
  const group = groupOfJob(name);
  const isHeld = async () => {
    await removeDeadLocalMembers(cluster, group);
    return (
      board.reportsOn(name).length > 0 || (await describeGroup(cluster, group)).members.length > 0
    );
  };
  const deadline = performance.now() + DRAIN_MS + 5000;
  while ((await isHeld()) && performance.now() < deadline) await sleep(50);
}
