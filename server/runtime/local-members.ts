import { createHash } from "node:crypto";
import { existsSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import type { Cluster } from "@/server/kafka/cluster";
import { describeGroup, removeMembers } from "@/server/kafka/groups";

/** Containers can share a host name but not process ids, so the id's namespace is part of it. */
function machineName(): string {
  const namespace = existsSync("/proc/self/ns/pid") ? readlinkSync("/proc/self/ns/pid") : "";
  return `${hostname()}-${createHash("sha256").update(namespace).digest("hex").slice(0, 4)}`;
}

const LOCAL_PREFIX = `weir@${machineName()}:`;

/** How a process of this machine is known, to Kafka as its client id and to the console. */
export const workerIdOf = (pid: number) => `${LOCAL_PREFIX}${pid}`;

/** Frees the partitions of killed processes at once; Kafka would wait out their sessions. */
export async function removeDeadLocalMembers(cluster: Cluster, group: string): Promise<void> {
  const { members } = await describeGroup(cluster, group);
  const dead = members.filter(
    ({ clientId }) =>
      clientId.startsWith(LOCAL_PREFIX) && !isAlive(Number(clientId.slice(LOCAL_PREFIX.length))),
  );
  if (dead.length > 0)
    await removeMembers(
      cluster,
      group,
      dead.map(({ memberId }) => memberId),
    );
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}
