import { type SpecFields, unlessEmpty, withDestination } from "@/components/load/change-spec";
import { ColumnsEditor } from "@/components/load/columns-editor";
import { transformAt } from "@/components/load/problem-place";
import { TransformsEditor } from "@/components/load/transforms-editor";
import { usePreview } from "@/components/load/use-preview";
import { ErrorBanner } from "@/components/ui/banner";
import { Disclosure } from "@/components/ui/disclosure";
import { Section } from "@/components/ui/page";
import { Skeleton } from "@/components/ui/skeleton";
import { Switch } from "@/components/ui/toggles";

/** The parts of a spec that decide what a record becomes. `field` is the one at fault. */
export function MappingFields({
  field,
  error,
  ...fields
}: SpecFields & { field: string | null; error: Error | null }) {
  const { spec, onChange } = fields;
  const columns = usePreview(spec);
  const { ignore = [] } = spec.destination;

  function setLeftOut(name: string, isLeftOut: boolean) {
    const names = isLeftOut ? [...ignore, name] : ignore.filter((other) => other !== name);
    onChange(withDestination(spec, { ignore: unlessEmpty(names) }));
  }

  return (
    <Section title="Fix the mapping" note="Transforms apply in order." framed>
      <TransformsEditor
        value={spec.transforms ?? []}
        onChange={(transforms) => onChange({ ...spec, transforms: unlessEmpty(transforms) })}
        error={error}
      />
      {field !== null && (
        <div className="wrap-anywhere py-1">
          <Switch
            label={`Leave the field ${field} out of every row`}
            checked={ignore.includes(field)}
            onChange={(isLeftOut) => setLeftOut(field, isLeftOut)}
          />
        </div>
      )}
      <Disclosure title="Columns">
        <div className="flex flex-col gap-2">
          {transformAt(columns.error) === null && <ErrorBanner error={columns.error} />}
          {columns.preview && <ColumnsEditor preview={columns.preview} {...fields} />}
          {!columns.preview && !columns.error && <Skeleton />}
        </div>
      </Disclosure>
    </Section>
  );
}
