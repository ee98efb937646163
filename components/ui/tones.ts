import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";

/** A status is always a colour, an icon and a word, never the colour alone. */
export const TONES = {
  neutral: { icon: Info, text: "text-muted", tint: "border-line bg-hover" },
  info: { icon: Info, text: "text-accent", tint: "border-accent/25 bg-accent/8" },
  good: { icon: CircleCheck, text: "text-good", tint: "border-good/25 bg-good/8" },
  warn: { icon: TriangleAlert, text: "text-warn", tint: "border-warn/25 bg-warn/8" },
  bad: { icon: CircleAlert, text: "text-bad", tint: "border-bad/25 bg-bad/8" },
};

export type Tone = keyof typeof TONES;
