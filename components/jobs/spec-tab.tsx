"use client";

import { Download } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/page";
import { pathOf } from "@/lib/api/client";
import { endpoints } from "@/lib/api/endpoints";
import { formatTime } from "@/lib/format/times";
import { FileFormat } from "@/lib/schemas/job-files";
import { deadLetterTopicOfJob, groupOfJob } from "@/lib/schemas/job-spec";
import { Revisions } from "./revisions";
import { useJob } from "./use-job";

export function SpecTab() {
  const job = useJob();
  const { name, spec, revision, createdAt } = job;
  return (
    <div className="grid items-start gap-6 lg:grid-cols-[3fr_2fr]">
      <Section
        title="Document"
        note="The same in a file, the API and the form."
        action={<ExportLinks name={name} />}
      >
        <CodeBlock text={JSON.stringify(spec, null, 2)} isJson />
      </Section>
      <div className="flex min-w-0 flex-col gap-6">
        <Section title="Details">
          <Facts>
            <Fact label="Revision">{revision}</Fact>
            <Fact label="Created">{formatTime(createdAt)}</Fact>
            <Fact label="Consumer group">
              <span className="code">{groupOfJob(name)}</span>
            </Fact>
            <Fact label="Dead-letter topic">
              <span className="code">{deadLetterTopicOfJob(name)}</span>
            </Fact>
          </Facts>
        </Section>
        <Revisions job={job} />
      </div>
    </div>
  );
}

function ExportLinks({ name }: { name: string }) {
  return (
    <div className="flex gap-1">
      {FileFormat.options.map((format) => (
        <ButtonLink
          key={format}
          variant="ghost"
          icon={Download}
          download
          prefetch={false}
          href={pathOf(endpoints.exportJob, { params: { name }, query: { format } })}
        >
          Export {format.toUpperCase()}
        </ButtonLink>
      ))}
    </div>
  );
}
