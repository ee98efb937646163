import { OverviewPage } from "@/components/overview/overview-page";

export const metadata = { title: "Overview · Weir" };

export default function Page() {
  return <OverviewPage />;
}
