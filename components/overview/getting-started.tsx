import { useQuery } from "@tanstack/react-query";
import { paths } from "@/components/shell/paths";
import { ButtonLink } from "@/components/ui/button";
import { StepMark } from "@/components/ui/step-mark";
import { tablesQuery } from "@/lib/queries/tables";
import { topicsQuery } from "@/lib/queries/topics";
import type { TableSummary } from "@/lib/schemas/tables";
import type { TopicSummary } from "@/lib/schemas/topics";

function stepsFor(topics: TopicSummary[], tables: TableSummary[]) {
  const own = topics.filter((topic) => !topic.internal);
  const filled = own.find((topic) => Number(topic.recordsAtMost) > 0);
  const load = filled ? paths.loadTopic(filled.name) : paths.newJob;
  return [
    {
      title: "Create a topic",
      detail: "A topic is the stream that your records arrive on.",
      isDone: own.length > 0,
      href: paths.newTopic,
    },
    {
      title: "Produce records",
      detail: "Send a few JSON records, and print them back.",
      isDone: filled !== undefined,
      href: own[0] ? paths.produce(own[0].name) : paths.topics,
    },
    {
      title: "Create a table",
      detail: "Weir proposes the DDL from the records, and you can edit it.",
      isDone: tables.length > 0,
      href: load,
    },
    {
      title: "Launch a job",
      detail: "It keeps the table up to date. Then query the table, and chart it live.",
      isDone: false,
      href: load,
    },
  ];
}

/** Shown until there is a job. Each step ticks itself from what Kafka and the database hold. */
export function GettingStarted() {
  const { data: topics = [] } = useQuery(topicsQuery);
  const { data: tables = [] } = useQuery(tablesQuery);
  const steps = stepsFor(topics, tables);
  const current = steps.find((step) => !step.isDone);

  return (
    <section aria-label="Getting started" className="mx-auto w-full max-w-2xl md:mt-[8vh]">
      <h2 className="font-semibold text-[22px] leading-7 tracking-tight">
        From a topic to a live chart
      </h2>
      <p className="mt-1.5 text-muted">
        Every record becomes a row, a dead letter with its reason, or a counted skip.
      </p>
      <ol className="mt-6 divide-y rounded-lg border">
        {steps.map((step, index) => (
          <li key={step.title} className="flex flex-wrap items-center gap-x-4 gap-y-2 p-4">
            <StepMark number={index + 1} isDone={step.isDone} isCurrent={step === current} />
            <div className="min-w-48 flex-1">
              <h3 className="font-semibold">{step.title}</h3>
              <p className="text-muted">{step.detail}</p>
            </div>
            {step === current && (
              <ButtonLink variant="primary" href={step.href}>
                {step.title}
              </ButtonLink>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}
