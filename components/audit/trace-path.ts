export interface TracedPlace {
  topic: string;
  partition: number | string;
  offset: string;
  /** From a row's `kafka_generation`. Without it, the topic as it is now. */
  generation?: number | string;
}

export function tracePath(job: string, { topic, partition, offset, generation }: TracedPlace) {
  const query = new URLSearchParams({ topic, partition: String(partition), offset });
  if (generation !== undefined) query.set("generation", String(generation));
  return `/jobs/${encodeURIComponent(job)}/trace?${query}`;
}
