"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useRouteName } from "@/components/shell/use-route-name";
import { QueryView } from "@/components/ui/query-view";
import { changeUrl } from "@/components/ui/use-url-state";
import { printQuery } from "@/lib/queries/records";
import { PrintQuery } from "@/lib/schemas/records";
import { MOST_RECORDS_SHOWN, PrintForm } from "./print-form";
import { PrintedRecords } from "./printed-records";

function printInUrl(search: URLSearchParams): PrintQuery {
  const { from, limit } = PrintQuery.shape;
  return {
    from: from.catch("beginning").parse(search.get("from")),
    limit: Math.min(limit.catch(100).parse(search.get("limit")), MOST_RECORDS_SHOWN),
    contains: search.get("contains") || undefined,
  };
}

export function RecordsTab() {
  const client = useQueryClient();
  const asked = printInUrl(useSearchParams());
  const options = printQuery(useRouteName(), asked);
  const query = useQuery(options);

  function print(next: PrintQuery) {
    if (JSON.stringify(next) === JSON.stringify(asked)) void query.refetch();
    else changeUrl({ from: next.from, limit: String(next.limit), contains: next.contains ?? null });
  }

  return (
    <>
      <PrintForm
        asked={asked}
        onPrint={print}
        onStop={query.isFetching && query.data ? () => client.cancelQueries(options) : undefined}
      />
      <QueryView query={query} subject="the records">
        {(result) => <PrintedRecords print={result} asked={asked} isReading={query.isFetching} />}
      </QueryView>
    </>
  );
}
