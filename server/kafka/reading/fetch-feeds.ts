import { Code, check, leaderError } from "@/server/kafka/errors";
import type { Connection } from "@/server/kafka/network/connection";
import { Fetch, READ_COMMITTED } from "@/server/kafka/protocol/record-requests";
import type { PartitionFeed } from "./partition-feed";

export interface FetchPlan {
  /** In order of need: only the first with data is sure to get some. */
  feeds: PartitionFeed[];
  waitMs: number;
  maxBytes: number;
  bytesPerFeed: number;
}

const REPLY_GRACE_MS = 15_000;

/** Sends one Fetch and hands each feed its part. Returns the feeds that got an error instead. */
export async function fetchFeeds(
  leader: Connection,
  plan: FetchPlan,
): Promise<Map<PartitionFeed, unknown>> {
  const asked = new Map(
    plan.feeds.map((feed) => [
      `${feed.topicId}/${feed.partition}`,
      { feed, offset: feed.queue.fetchOffset },
    ]),
  );
  const reply = await leader.send(Fetch, toRequest(plan), plan.waitMs + REPLY_GRACE_MS);
  check(reply.error, "records");

  const failures = new Map<PartitionFeed, unknown>();
  for (const { topicId, partitions } of reply.topics) {
    for (const fetched of partitions) {
      const { feed, offset } = asked.get(`${topicId}/${fetched.partition}`) ?? {};
      // The feed may have been closed, or have dropped its bytes, while the request was out.
      if (!feed || feed.isStopped || feed.queue.fetchOffset !== offset) continue;
      if (fetched.error === Code.none) feed.receive(fetched);
      else failures.set(feed, leaderError(fetched.error, feed));
    }
  }
  return failures;
}

function toRequest({ feeds, waitMs, maxBytes, bytesPerFeed }: FetchPlan) {
  // A topic may appear more than once, which keeps the feeds in their order.
  const topics = feeds.map((feed) => ({
    topicId: feed.topicId,
    partitions: [
      {
        partition: feed.partition,
        leaderEpoch: feed.route?.leaderEpoch ?? -1,
        offset: feed.queue.fetchOffset,
        lastFetchedEpoch: -1,
        logStartOffset: -1,
        // Less than a batch would bring only a useless fragment.
        maxBytes: Math.max(bytesPerFeed, Math.min(feed.lastBatchBytes, maxBytes)),
      },
    ],
  }));
  return {
    replicaId: -1,
    maxWaitMs: waitMs,
    minBytes: 1,
    maxBytes,
    isolation: READ_COMMITTED,
    sessionId: 0,
    sessionEpoch: -1,
    topics,
    forgottenTopics: [],
    rack: "",
  };
}
