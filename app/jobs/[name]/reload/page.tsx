import { ReloadTab } from "@/components/audit/reload-tab";

export default function Page() {
  return <ReloadTab />;
}
