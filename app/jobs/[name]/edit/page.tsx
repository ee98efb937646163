import { EditTab } from "@/components/jobs/edit-tab";

export default function Page() {
  return <EditTab />;
}
