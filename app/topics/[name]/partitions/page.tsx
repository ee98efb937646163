import { PartitionsTab } from "@/components/topics/partitions-tab";

export default function Page() {
  return <PartitionsTab />;
}
