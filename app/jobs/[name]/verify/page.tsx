import { VerifyTab } from "@/components/audit/verify-tab";

export default function Page() {
  return <VerifyTab />;
}
