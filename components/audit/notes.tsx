import { Banner } from "@/components/ui/banner";

export function Notes({ notes }: { notes: string[] }) {
  return notes.length > 0 && <Banner tone="neutral">{notes.join("\n")}</Banner>;
}
