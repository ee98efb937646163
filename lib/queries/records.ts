import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { WeirError } from "@/lib/errors";
import type { NewRecords, PrintLine, PrintQuery, RecordLine } from "@/lib/schemas/records";
import { topicQuery } from "./topics";

/** What has arrived so far of one read of a topic. */
export interface Print {
  records: RecordLine[];
  scanned: number;
  /** Null until the server has said why it stopped. */
  end: Extract<PrintLine, { type: "done" }> | null;
}

function withLines(print: Print, lines: PrintLine[]): Print {
  const next = { ...print, records: [...print.records] };
  for (const line of lines) {
    if (line.type === "record") next.records.push(line);
    else next.scanned = line.scanned;
    if (line.type === "done") next.end = line;
  }
  // Progress is reported less often than records arrive.
  return { ...next, scanned: Math.max(next.scanned, next.records.length) };
}

/** Publishes records as they arrive. It never repeats by itself, so rows stay under the pointer. */
export const printQuery = (name: string, query: PrintQuery) =>
  queryOptions({
    queryKey: ["records", name, query],
    queryFn: async ({ client, queryKey, signal }) => {
      let print: Print = { records: [], scanned: 0, end: null };
      const input = { params: { name }, query, signal };
      for await (const lines of api.stream(endpoints.printRecords, input)) {
        // Lines that had arrived before a stop are still handed over.
        signal.throwIfAborted();
        print = withLines(print, lines);
        client.setQueryData(queryKey, print);
      }
      if (!print.end) throw new WeirError("unavailable", "The read broke off. Print again.");
      return print;
    },
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
    structuralSharing: false,
  });

export function useProduceRecords(name: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: NewRecords) =>
      api.call(endpoints.produceRecords, { params: { name }, body }),
    onSuccess: () => {
      void client.invalidateQueries({ queryKey: ["records", name] });
      void client.invalidateQueries(topicQuery(name));
    },
  });
}
