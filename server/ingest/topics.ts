import { messageOf, WeirError } from "@/lib/errors";
import type { JobSource } from "@/lib/schemas/job-source";
import { describeTopics } from "@/server/kafka/admin";
import type { Cluster } from "@/server/kafka/cluster";

/** The named topics and those that match the pattern, which never matches Kafka's or Weir's own. */
export async function topicsOf(
  cluster: Cluster,
  { topics, pattern }: JobSource,
): Promise<string[]> {
  if (pattern === undefined) return [...new Set(topics)];
  const matches = await compilePattern(pattern);
  const matching = (await describeTopics(cluster))
    .filter(({ name, internal }) => !internal && !name.startsWith("weir.") && matches(name))
    .map(({ name }) => name);
  return [...new Set([...topics, ...matching])];
}

/** For checking a spec: a pattern that matches nothing is more likely a slip than a plan. */
export async function requireTopics(cluster: Cluster, source: JobSource): Promise<string[]> {
  const topics = await topicsOf(cluster, source);
  if (topics.length > 0) return topics;
  throw new WeirError(
    "not-found",
    `No topic matches ${source.pattern}. It must match a whole name; add .* for the rest.`,
  );
}

async function compilePattern(pattern: string): Promise<(name: string) => boolean> {
  // RE2 takes linear time whatever the pattern.
  const { RE2JS } = await import("re2js");
  try {
    const compiled = RE2JS.compile(pattern);
    return (name) => compiled.matches(name);
  } catch (error) {
    throw new WeirError(
      "invalid",
      `source.pattern is not a regular expression (${messageOf(error)}). For every topic that starts with "sensors.", write sensors\\..*`,
    );
  }
}
