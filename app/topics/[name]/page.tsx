import { RecordsTab } from "@/components/records/records-tab";

export default function Page() {
  return <RecordsTab />;
}
