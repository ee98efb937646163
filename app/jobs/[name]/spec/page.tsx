import { SpecTab } from "@/components/jobs/spec-tab";

export default function Page() {
  return <SpecTab />;
}
