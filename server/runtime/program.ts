import type { Counts } from "@/lib/schemas/jobs";
import type { Feed } from "@/server/kafka/reader";
import type { KafkaRecord, NewRecord, TopicPartition } from "@/server/kafka/types";

/**
 * What a kind of job gives the runtime. The kind turns input into steps; the runtime owns
 * assignment, retry, commit, draining and metrics.
 *
 * A thrown error's kind picks the next move: `unavailable` is retried for as long as it lasts,
 * `internal` a few times, and any other halts the job. A bad record is returned, never thrown.
 */
export interface Program {
  plan: Plan;
  /** For a job whose topics can change while it runs. Asked every few seconds. */
  currentStages?(): Promise<string[][]>;
  /** Called for each task that this worker is given, after every rebalance. */
  openTask(context: TaskContext): Promise<Task>;
  /** Called once a bounded run has committed everything. */
  finish?(): Promise<void>;
  /** Abandons whatever is still in flight. */
  close(): Promise<void>;
}

export interface Plan {
  job: string;
  /** What the positions are progress towards, such as a table. Another owner's are refused. */
  owner: string;
  /** Each stage lists topics; one task reads partition N of all of a stage's topics. */
  stages: string[][];
  /** Where a job with no position begins; a number is a time. Later topics begin at their start. */
  start: "earliest" | "latest" | number;
  /**
   * `idempotent`: a step's effects are harmless to repeat, and are followed by the commit.
   * `transactional`: its output and its position commit in one Kafka transaction.
   */
  delivery: "idempotent" | "transactional";
}

export interface TaskInput extends TopicPartition {
  topicId: string;
  /** Opens at the committed position. */
  feed: Feed;
  /** In a bounded run, the offset at which this input ends. */
  stopAt: number | undefined;
}

export interface TaskContext {
  inputs: [TaskInput, ...TaskInput[]];
  /** What the last committed step saved, such as a log position in a database. */
  state: string | undefined;
  counts: Counts;
  /** The part of the job's tasks that this worker holds, from 0 to 1. */
  workerShare: number;
  /** This task's share of the worker's memory, for the input of one step. */
  maxStepBytes: number;
  /** Aborts when the task must stop preparing steps. */
  signal: AbortSignal;
  /** Throws once another worker may own this task. Call it just before writing outside Kafka. */
  checkLease(): void;
}

export interface Task {
  /**
   * Waits for input and prepares a step, while the previous one is still being applied. Null ends
   * a bounded run. After a failure it is called again, and must have lost no input.
   */
  next(): Promise<Step | null>;
  close?(): void;
}

export interface Step {
  /** The next offset of each input, in the order of `inputs`. */
  offsets: number[];
  state?: string;
  /** Time spent preparing, without the wait for input. */
  preparedInMs: number;
  /** Steps are applied in order, one at a time, and again after a failure. */
  apply(): Promise<Outcome>;
  /** Called once the position is safe, to acknowledge a source outside Kafka. */
  committed?(): void;
}

export interface Outcome {
  counts: Omit<Counts, "deadLetters">;
  deadLetters: SetAside[];
  output?: NewRecord[];
}

export interface SetAside extends TopicPartition {
  generation: number;
  record: KafkaRecord;
  reason: string;
  field: string | null;
  /** The reason without this record's particulars. */
  problem: string;
}
