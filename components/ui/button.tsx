import { clsx } from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps } from "react";

const VARIANTS = {
  primary: "bg-accent text-on-accent shadow-xs hover:bg-accent/90",
  secondary: "border border-line-strong bg-raised text-ink shadow-xs hover:bg-hover",
  ghost: "text-muted hover:bg-hover hover:text-ink",
  danger: "bg-bad text-on-accent shadow-xs hover:bg-bad/90",
};

const BASE =
  "inline-flex h-7.5 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium transition-colors disabled:opacity-50";

interface Look {
  variant?: keyof typeof VARIANTS;
  icon?: LucideIcon;
}

export function Button({
  variant = "secondary",
  icon: Icon,
  busy = false,
  disabled,
  className,
  children,
  ...props
}: Look & { busy?: boolean } & ComponentProps<"button">) {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(BASE, VARIANTS[variant], children ? "px-2.5" : "w-7.5", className)}
      {...props}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  ...props
}: { label: string; icon: LucideIcon } & Omit<ComponentProps<typeof Button>, "children">) {
  return <Button variant="ghost" aria-label={label} title={label} {...props} />;
}

export function ButtonLink({
  variant = "secondary",
  icon: Icon,
  children,
  ...props
}: Look & Omit<ComponentProps<typeof Link>, "className">) {
  return (
    <Link className={clsx(BASE, VARIANTS[variant], "px-2.5")} {...props}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
