import { PositionTab } from "@/components/repair/position-tab";

export default function Page() {
  return <PositionTab />;
}
