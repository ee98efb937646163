import type { DeadLetter, LetterSelection } from "@/lib/schemas/repair";

export const originText = (origin: Pick<DeadLetter, "topic" | "partition" | "offset">) =>
  `${origin.topic} / ${origin.partition} / ${origin.offset}`;

export const only = ({ topic, generation, partition, offset }: DeadLetter): LetterSelection => ({
  letter: { topic, generation, partition, offset },
});
