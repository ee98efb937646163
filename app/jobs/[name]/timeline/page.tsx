import { TimelineTab } from "@/components/jobs/timeline-tab";

export default function Page() {
  return <TimelineTab />;
}
