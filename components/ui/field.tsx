import { clsx } from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

export const CONTROL =
  "h-7.5 w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-ink placeholder:font-sans placeholder:text-faint placeholder:text-sm focus-visible:-outline-offset-1 disabled:opacity-60";

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** Puts the label beside the control, for toolbars. */
  inline?: boolean;
  className?: string;
}

/** Ties a label and a hint to the control that `children` renders. */
function Field({
  label,
  hint,
  inline,
  className,
  children,
}: Labelled & { children: (control: { id: string; "aria-describedby"?: string }) => ReactNode }) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={clsx("flex", inline ? "items-center gap-2" : "flex-col gap-1.5", className)}>
      <label htmlFor={id} className={inline ? "shrink-0 text-muted" : "font-medium"}>
        {label}
      </label>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

/** A bare box, for rows and cells. It needs an `aria-label`. */
export function TextInput(props: Omit<ComponentProps<"input">, "className">) {
  return (
    <input autoComplete="off" spellCheck={false} className={clsx(CONTROL, "code")} {...props} />
  );
}

export function TextField({
  label,
  hint,
  inline,
  className,
  ...props
}: Labelled & ComponentProps<"input">) {
  return (
    <Field {...{ label, hint, inline, className }}>
      {(control) => <TextInput {...control} {...props} />}
    </Field>
  );
}

/** A whole number. An empty box is NaN, so that it can be cleared while typing. */
export function NumberField({
  value,
  onChange,
  ...props
}: { value: number; onChange: (value: number) => void } & Omit<
  ComponentProps<typeof TextField>,
  "value" | "onChange"
>) {
  return (
    <TextField
      type="number"
      value={Number.isNaN(value) ? "" : value}
      onChange={(event) => onChange(event.target.valueAsNumber)}
      {...props}
    />
  );
}

/** A whole number from 1 up, which an empty box turns off. */
export function OptionalNumberField({
  value,
  onChange,
  ...props
}: { value: number | undefined; onChange: (value: number | undefined) => void } & Omit<
  ComponentProps<typeof NumberField>,
  "value" | "onChange"
>) {
  return (
    <NumberField
      min={1}
      value={value ?? Number.NaN}
      onChange={(typed) => onChange(Number.isNaN(typed) ? undefined : typed)}
      {...props}
    />
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: string;
}

export const optionsOf = (names: string[]) => names.map((name) => ({ value: name, label: name }));

interface Choice<Value extends string> {
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
}

/** A bare list, for rows and cells. It needs an `aria-label`. */
export function Select<Value extends string>({
  options,
  onChange,
  ...props
}: Choice<Value> & Pick<ComponentProps<"select">, "id" | "aria-label" | "aria-describedby">) {
  return (
    <div className="relative min-w-0">
      <select
        {...props}
        className={clsx(CONTROL, "appearance-none truncate pr-7")}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2 right-2 text-faint" />
    </div>
  );
}

export function SelectField<Value extends string>({
  value,
  options,
  onChange,
  ...labelled
}: Labelled & Choice<Value>) {
  return (
    <Field {...labelled}>
      {(control) => <Select {...control} value={value} options={options} onChange={onChange} />}
    </Field>
  );
}
