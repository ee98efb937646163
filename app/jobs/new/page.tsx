import { LoadPage } from "@/components/load/load-page";

export const metadata = { title: "Load into a table" };

export default function Page() {
  return <LoadPage />;
}
