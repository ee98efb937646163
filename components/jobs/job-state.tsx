import {
  CircleDashed,
  CirclePause,
  CirclePlay,
  Hourglass,
  type LucideIcon,
  OctagonX,
} from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Banner } from "@/components/ui/banner";
import { Sentence } from "@/components/ui/sentence";
import type { Tone } from "@/components/ui/tones";
import type { Job, JobState } from "@/lib/schemas/jobs";

const STATES: Record<JobState, { word: string; tone: Tone; icon: LucideIcon }> = {
  starting: { word: "Starting", tone: "info", icon: CircleDashed },
  running: { word: "Running", tone: "good", icon: CirclePlay },
  waiting: { word: "Waiting", tone: "warn", icon: Hourglass },
  pausing: { word: "Pausing", tone: "neutral", icon: CircleDashed },
  paused: { word: "Paused", tone: "neutral", icon: CirclePause },
  halted: { word: "Halted", tone: "bad", icon: OctagonX },
};

export function JobStateBadge({ state }: { state: JobState }) {
  const { word, tone, icon } = STATES[state];
  return (
    <Badge tone={tone} icon={icon}>
      {word}
    </Badge>
  );
}

const NEXT_MOVES: Partial<Record<JobState, string>> = {
  waiting: "is waiting, and retries by itself.",
  halted: "has halted. Fix the cause, then resume it.",
};

/** Why a job is not making progress, or nothing. */
export function JobReason({ job, action }: { job: Job; action?: ReactNode }) {
  const nextMove = NEXT_MOVES[job.state];
  if (!job.reason && !nextMove) return null;
  return (
    <Banner
      tone={STATES[job.state].tone}
      title={nextMove && `${job.name} ${nextMove}`}
      action={action}
    >
      {job.reason && (
        <div>
          <Sentence text={job.reason} />
        </div>
      )}
    </Banner>
  );
}
