import { useQuery } from "@tanstack/react-query";
import { Route } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { jobsQuery } from "@/lib/queries/jobs";
import { type TracedPlace, tracePath } from "./trace-path";

/** A link to the record's trace in each job that reads its topic; nothing when no job does. */
export function TraceLink(place: TracedPlace) {
  const { data: jobs = [] } = useQuery({ ...jobsQuery, refetchInterval: false });
  const readers = jobs.filter(
    ({ spec, partitions }) =>
      spec.source.topics.includes(place.topic) ||
      partitions.some(({ topic }) => topic === place.topic),
  );
  if (readers.length === 0) return null;
  return (
    <div className="flex flex-wrap gap-2">
      {readers.map(({ name }) => (
        <ButtonLink key={name} icon={Route} href={tracePath(name, place)}>
          Trace in {name}
        </ButtonLink>
      ))}
    </div>
  );
}
