import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import type { NewTopic } from "@/lib/schemas/topics";
import { POLL_LIST_MS } from "./cadences";

export const topicsQuery = queryOptions({
  queryKey: ["topics"],
  queryFn: async ({ signal }) => (await api.call(endpoints.listTopics, { signal })).topics,
  refetchInterval: POLL_LIST_MS,
});

export const topicQuery = (name: string) =>
  queryOptions({
    queryKey: ["topic", name],
    queryFn: ({ signal }) => api.call(endpoints.getTopic, { params: { name }, signal }),
    refetchInterval: POLL_LIST_MS,
  });

export function useCreateTopic() {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: NewTopic) => api.call(endpoints.createTopic, { body }),
    onSuccess: (topic) => {
      client.setQueryData(topicQuery(topic.name).queryKey, topic);
      return client.invalidateQueries(topicsQuery);
    },
  });
}

export function useDeleteTopic(name: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => api.call(endpoints.deleteTopic, { params: { name } }),
    onSuccess: () =>
      client.setQueryData(topicsQuery.queryKey, (topics) =>
        topics?.filter((topic) => topic.name !== name),
      ),
  });
}
