import type { JobSpec } from "@/lib/schemas/job-spec";

/** Each field changes its own key of the spec, so keys that no field shows are kept. */
export interface SpecFields {
  spec: JobSpec;
  onChange: (spec: JobSpec) => void;
}

export const withSource = (spec: JobSpec, change: Partial<JobSpec["source"]>): JobSpec => ({
  ...spec,
  source: { ...spec.source, ...change },
});

export const withDestination = (
  spec: JobSpec,
  change: Partial<JobSpec["destination"]>,
): JobSpec => ({ ...spec, destination: { ...spec.destination, ...change } });

/** A spec leaves an empty list out. */
export const unlessEmpty = <Item>(items: Item[] | undefined) => (items?.length ? items : undefined);
