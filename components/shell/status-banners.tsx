import { useQuery } from "@tanstack/react-query";
import { Banner } from "@/components/ui/banner";
import { statusQuery } from "@/lib/queries/status";

/** Connection problems and the installation's notice, above every screen. */
export function StatusBanners() {
  const { data: status, isError } = useQuery(statusQuery);
  // When the console itself does not answer, each screen says so beside its data.
  if (!status || isError) return null;
  return (
    <div className="flex flex-col gap-2 pb-2 empty:hidden max-md:px-3">
      {status.kafka.problem && (
        <Banner tone="bad" title="Kafka is not connected.">
          {status.kafka.problem}
        </Banner>
      )}
      {status.database.problem && (
        <Banner tone="bad" title="The database is not connected.">
          {status.database.problem}
        </Banner>
      )}
      {status.notice && <Banner tone="info">{status.notice}</Banner>}
    </div>
  );
}
