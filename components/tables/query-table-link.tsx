import { useQuery } from "@tanstack/react-query";
import { SquareTerminal } from "lucide-react";
import { paths } from "@/components/shell/paths";
import { ButtonLink } from "@/components/ui/button";
import { findTable, tablesQuery } from "@/lib/queries/tables";
import { starterQuery } from "./starter-query";

export function QueryTableLink({ tableName }: { tableName: string }) {
  const { data: tables = [] } = useQuery(tablesQuery);
  const table = findTable(tables, tableName);
  return (
    <ButtonLink
      variant="primary"
      icon={SquareTerminal}
      href={table ? paths.statement(starterQuery(table)) : paths.sql}
    >
      Query table
    </ButtonLink>
  );
}
