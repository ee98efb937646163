type JobTab =
  | "overview"
  | "dead-letters"
  | "timeline"
  | "verify"
  | "trace"
  | "reload"
  | "position"
  | "spec"
  | "edit";

const withQuery = (path: string, query: Record<string, string>) =>
  `${path}?${new URLSearchParams(query)}`;

/** The address of every screen. */
export const paths = {
  overview: "/",
  topics: "/topics",
  newTopic: "/topics?create=1",
  topic: (name: string) => `/topics/${encodeURIComponent(name)}`,
  topicPartitions: (name: string) => `${paths.topic(name)}/partitions`,
  produce: (name: string) => `${paths.topic(name)}?produce=1`,
  jobs: "/jobs",
  newJob: "/jobs/new",
  loadTopic: (topic: string) => withQuery(paths.newJob, { topic }),
  loadTable: (table: string) => withQuery(paths.newJob, { table }),
  // Always with its tab, so that a job called "new" has a page too.
  job: (name: string, tab: JobTab = "overview") => `/jobs/${encodeURIComponent(name)}/${tab}`,
  workers: "/workers",
  tables: "/tables",
  table: (name: string) => `/tables/${encodeURIComponent(name)}`,
  sql: "/sql",
  statement: (sql: string) => withQuery(paths.sql, { sql }),
};
