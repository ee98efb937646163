import { DeadLettersTab } from "@/components/repair/dead-letters-tab";

export default function Page() {
  return <DeadLettersTab />;
}
