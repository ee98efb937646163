import { useQuery } from "@tanstack/react-query";
import { useRouteName } from "@/components/shell/use-route-name";
import { jobQuery } from "@/lib/queries/jobs";
import type { Job } from "@/lib/schemas/jobs";

/** The job of the page, for its tabs. `JobFrame` polls it, and shows a tab only once it is there. */
export function useJob(): Job {
  const { data } = useQuery({ ...jobQuery(useRouteName()), enabled: false });
  if (!data) throw new Error("A job's tab was rendered outside JobFrame.");
  return data;
}
