import { useQuery } from "@tanstack/react-query";
import { SquareTerminal } from "lucide-react";
import { paths } from "@/components/shell/paths";
import { ButtonLink } from "@/components/ui/button";
import { jobsQuery } from "@/lib/queries/jobs";
import { findTable, tablesQuery } from "@/lib/queries/tables";
import { starterPath } from "./starter-query";

export function QueryTableLink({ tableName }: { tableName: string }) {
  const { data: tables = [] } = useQuery(tablesQuery);
  const { data: jobs } = useQuery(jobsQuery);
  const table = findTable(tables, tableName);
  return (
    <ButtonLink
      variant="primary"
      icon={SquareTerminal}
      href={table ? starterPath(table, jobs) : paths.sql}
    >
      Query table
    </ButtonLink>
  );
}
