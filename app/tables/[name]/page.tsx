import { TablePage } from "@/components/tables/table-page";

export { titleFromName as generateMetadata } from "@/components/shell/named-route";

export default function Page() {
  return <TablePage />;
}
