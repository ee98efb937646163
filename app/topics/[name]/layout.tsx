import type { ReactNode } from "react";
import { TopicFrame } from "@/components/topics/topic-frame";

export { titleFromName as generateMetadata } from "@/components/shell/named-route";

export default function Layout({ children }: { children: ReactNode }) {
  return <TopicFrame>{children}</TopicFrame>;
}
