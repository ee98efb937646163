import { DeadLettersTab } from "@/components/jobs/dead-letters-tab";

export default function Page() {
  return <DeadLettersTab />;
}
