import { useQuery } from "@tanstack/react-query";
import { CircleDashed } from "lucide-react";
import { TONES } from "@/components/ui/tones";
import { plural, UNKNOWN } from "@/lib/format/numbers";
import { statusQuery } from "@/lib/queries/status";

export function ConnectionStatus() {
  const query = useQuery(statusQuery);
  // An old answer says nothing about whether they are connected now.
  const status = query.isError ? undefined : query.data;
  const brokers = status?.kafka.brokers;
  return (
    <ul aria-label="Connections" className="flex gap-x-3 gap-y-1.5 text-xs md:flex-col md:px-2.5">
      <Connection
        name="Kafka"
        connection={status?.kafka}
        detail={brokers ? plural(brokers, "broker") : null}
      />
      <Connection
        name={query.data?.database.product ?? "Database"}
        connection={status?.database}
        detail={status?.database.version}
      />
    </ul>
  );
}

function Connection({
  name,
  connection,
  detail,
}: {
  name: string;
  connection: { address: string | null; problem: string | null } | undefined;
  detail: string | null | undefined;
}) {
  const { icon: Icon, text } = connection
    ? TONES[connection.problem ? "bad" : "good"]
    : { icon: CircleDashed, text: "text-faint" };
  const problemWord = connection?.address ? "Down" : "Not set";
  return (
    <li title={connection?.address ?? undefined} className="flex items-center gap-1.5 md:gap-2.5">
      <Icon className={text} />
      <span className="font-medium">{name}</span>{" "}
      <span className="ml-auto truncate text-muted max-md:sr-only">
        {connection?.problem ? problemWord : (detail ?? UNKNOWN)}
      </span>
    </li>
  );
}
