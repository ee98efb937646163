import { keepPreviousData, queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import type { RollBack } from "@/lib/schemas/job-files";
import type { JobSpec } from "@/lib/schemas/job-spec";
import type { Job, JobEdit } from "@/lib/schemas/jobs";
import { POLL_LIVE_MS } from "./cadences";

export const jobsQuery = queryOptions({
  queryKey: ["jobs"],
  queryFn: async ({ signal }) => (await api.call(endpoints.listJobs, { signal })).jobs,
  refetchInterval: POLL_LIVE_MS,
});

export const jobQuery = (name: string) =>
  queryOptions({
    queryKey: ["job", name],
    queryFn: ({ signal }) => api.call(endpoints.getJob, { params: { name }, signal }),
    refetchInterval: POLL_LIVE_MS,
  });

export const jobMetricsQuery = (name: string) =>
  queryOptions({
    queryKey: ["job", name, "metrics"],
    queryFn: ({ signal }) => api.call(endpoints.getJobMetrics, { params: { name }, signal }),
    refetchInterval: POLL_LIVE_MS,
  });

export const timelineQuery = (name: string) =>
  queryOptions({
    queryKey: ["job", name, "timeline"],
    queryFn: async ({ signal }) =>
      (await api.call(endpoints.getTimeline, { params: { name }, signal })).events,
    refetchInterval: POLL_LIVE_MS,
  });

/** Read again whenever the job has a new revision. */
export const revisionsQuery = ({ name, createdAt, revision }: Job) =>
  queryOptions({
    queryKey: ["job", name, "revisions", createdAt, revision],
    queryFn: async ({ signal }) =>
      (await api.call(endpoints.listRevisions, { params: { name }, signal })).revisions,
    placeholderData: keepPreviousData,
  });

/** A change that answers with the job, which then shows at once. */
function useJobChange<Input = void>(change: (input: Input) => Promise<Job>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    onSuccess: async (job) => {
      const { queryKey } = jobQuery(job.name);
      // A poll that left before the change would bring the old state back.
      await client.cancelQueries({ queryKey, exact: true });
      client.setQueryData(queryKey, job);
      void client.invalidateQueries(jobsQuery);
    },
  });
}

export const useCreateJob = () =>
  useJobChange((body: JobSpec) => api.call(endpoints.createJob, { body }));

export const useEditJob = (name: string) =>
  useJobChange((body: JobEdit) => api.call(endpoints.editJob, { params: { name }, body }));

export const useRollBackJob = (name: string) =>
  useJobChange((body: RollBack) => api.call(endpoints.rollBackJob, { params: { name }, body }));

export const useSetJobPaused = (name: string) =>
  useJobChange((paused: boolean) =>
    api.call(paused ? endpoints.pauseJob : endpoints.resumeJob, { params: { name } }),
  );

export function useDeleteJob(name: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => api.call(endpoints.deleteJob, { params: { name } }),
    onSuccess: () =>
      client.setQueryData(jobsQuery.queryKey, (jobs) => jobs?.filter((job) => job.name !== name)),
  });
}
