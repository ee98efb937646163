import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, RefreshCw, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { kindOf } from "@/lib/errors";
import { Age } from "./age";
import { Banner } from "./banner";
import { Button } from "./button";
import { EmptyState } from "./empty-state";
import { Sentence } from "./sentence";
import { Skeleton } from "./skeleton";

/**
 * Every state of something read from the server: a skeleton at first, the server's sentence
 * when it fails, and the old data with its age when only a refresh fails.
 */
export function QueryView<Data>({
  query,
  subject,
  children,
}: {
  query: UseQueryResult<Data>;
  /** Completes "Could not read …". */
  subject: string;
  children: (data: Data) => ReactNode;
}) {
  const error = useStandingError(query);
  const isGone = isNotFound(error);
  const retry = (
    <Button icon={RefreshCw} busy={query.isFetching} onClick={() => query.refetch()}>
      Try again
    </Button>
  );

  if (error && (query.data === undefined || isGone)) {
    return (
      <div role="alert">
        <EmptyState
          icon={isGone ? SearchX : CircleAlert}
          title={isGone ? "Not found" : `Could not read ${subject}`}
          action={retry}
        >
          <Sentence text={error.message} />
        </EmptyState>
      </div>
    );
  }
  if (query.data === undefined) return <Skeleton />;
  return (
    <>
      {error && (
        <Banner tone="warn" action={retry}>
          <span className="font-semibold">
            Showing {subject} as read <Age since={query.dataUpdatedAt} />.
          </span>{" "}
          <Sentence text={error.message} />
        </Banner>
      )}
      {children(query.data)}
    </>
  );
}

const isNotFound = (error: Error | null) => kindOf(error) === "not-found";

/** A query's data, but not the old data of something that has since been deleted. */
export const unlessGone = <Data,>(query: UseQueryResult<Data>) =>
  isNotFound(query.error) ? undefined : query.data;

/** A query without data forgets its error during each new try, which would flash the skeleton. */
function useStandingError(query: UseQueryResult): Error | null {
  const [lastError, setLastError] = useState(query.error);
  if (query.error && query.error !== lastError) setLastError(query.error);
  return query.isPending && query.errorUpdateCount > 0 ? lastError : query.error;
}
