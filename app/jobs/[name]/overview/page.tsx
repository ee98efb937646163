import { OverviewTab } from "@/components/jobs/overview-tab";

export default function Page() {
  return <OverviewTab />;
}
