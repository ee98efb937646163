import { TraceTab } from "@/components/audit/trace-tab";

export default function Page() {
  return <TraceTab />;
}
