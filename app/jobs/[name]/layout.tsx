import type { ReactNode } from "react";
import { JobFrame } from "@/components/jobs/job-frame";

export { titleFromName as generateMetadata } from "@/components/shell/named-route";

export default function Layout({ children }: { children: ReactNode }) {
  return <JobFrame>{children}</JobFrame>;
}
