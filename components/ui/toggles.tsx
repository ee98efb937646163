import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import { Switch as RadixSwitch, ToggleGroup } from "radix-ui";
import { useId } from "react";
import type { Option } from "./field";

export function Switch({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}) {
  const id = useId();
  return (
    <div className="flex items-center gap-2">
      <RadixSwitch.Root
        id={id}
        checked={checked}
        onCheckedChange={onChange}
        className="h-4 w-7 shrink-0 rounded-full bg-line-strong/70 p-0.5 transition-colors data-[state=checked]:bg-accent"
      >
        <RadixSwitch.Thumb className="block size-3 rounded-full bg-faint transition-transform data-[state=checked]:bg-on-accent data-[state=checked]:translate-x-3" />
      </RadixSwitch.Root>
      <label htmlFor={id} className="cursor-pointer">
        {label}
      </label>
    </div>
  );
}

/** One choice among a few, all in view. */
export function Segmented<Value extends string>({
  label,
  value,
  options,
  onChange,
  iconsOnly = false,
}: {
  label: string;
  value: Value;
  options: readonly (Option<Value> & { icon?: LucideIcon })[];
  onChange: (value: Value) => void;
  iconsOnly?: boolean;
}) {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      // Radix sends "" when the chosen item is pressed again.
      onValueChange={(chosen) => chosen && onChange(chosen as Value)}
      className="inline-flex h-7.5 w-fit shrink-0 rounded-md bg-hover p-0.5"
    >
      {options.map(({ value, label, icon: Icon }) => (
        <ToggleGroup.Item
          key={value}
          value={value}
          title={iconsOnly ? label : undefined}
          className={clsx(
            "inline-flex items-center gap-1.5 whitespace-nowrap rounded-[5px] font-medium text-muted hover:text-ink",
            "data-[state=on]:bg-raised data-[state=on]:text-ink data-[state=on]:shadow-xs data-[state=on]:ring-1 data-[state=on]:ring-line-strong/70",
            iconsOnly ? "px-2" : "px-2.5",
          )}
        >
          {Icon && <Icon />}
          <span className={clsx(iconsOnly && "sr-only")}>{label}</span>
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

/** Any number of identifiers, kept in the order in which they were chosen. */
export function Chips({
  label,
  names,
  chosen,
  onChange,
}: {
  label: string;
  names: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}) {
  return (
    <ToggleGroup.Root
      type="multiple"
      aria-label={label}
      value={chosen}
      onValueChange={onChange}
      className="flex flex-wrap gap-1.5"
    >
      {names.map((name) => (
        <ToggleGroup.Item
          key={name}
          value={name}
          className="code h-6.5 max-w-56 truncate rounded-full border border-line-strong px-2.5 text-muted hover:text-ink data-[state=on]:border-accent/50 data-[state=on]:bg-accent/10 data-[state=on]:text-accent"
        >
          {name}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
