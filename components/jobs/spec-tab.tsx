"use client";

import { CodeBlock } from "@/components/ui/code-block";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/page";
import { formatTime } from "@/lib/format/times";
import { deadLetterTopicOfJob, groupOfJob } from "@/lib/schemas/job-spec";
import { useJob } from "./use-job";

export function SpecTab() {
  const { name, spec, revision, createdAt } = useJob();
  return (
    <div className="grid items-start gap-6 lg:grid-cols-[3fr_2fr]">
      <Section title="Document" note="The same in a file, the API and the form.">
        <CodeBlock text={JSON.stringify(spec, null, 2)} isJson />
      </Section>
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
    </div>
  );
}
