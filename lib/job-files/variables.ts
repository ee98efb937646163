import { WeirError } from "@/lib/errors";

/** `$${`, which is a literal `${`; a variable, perhaps with a default; or a `${` that is neither. */
const REFERENCE = /\$\$\{|\$\{(?:([A-Za-z_]\w*)(?::-((?:(?!\$\{)[^}])*))?\})?/g;

export type Variables = Record<string, string | undefined>;

/** Works on parsed values, so that no variable can change a document's structure. */
export function substituteVariables(
  document: unknown,
  variables: Variables,
  what: string,
): unknown {
  const missing = new Set<string>();
  const substituted = mapStrings(document, (text) =>
    text.replace(REFERENCE, (whole, name?: string, fallback?: string) => {
      if (whole.startsWith("$$")) return "${";
      if (name === undefined) {
        throw new WeirError(
          "invalid",
          `${what} has a \${ that is no variable, in ${JSON.stringify(text)}. Write \${NAME} or \${NAME:-default}, or $\${ for the characters themselves.`,
        );
      }
      const value = Object.hasOwn(variables, name) ? variables[name] : undefined;
      if (fallback !== undefined) return value || fallback;
      if (value === undefined) missing.add(name);
      return value ?? "";
    }),
  );
  if (missing.size === 0) return substituted;
  const [first] = missing;
  throw new WeirError(
    "invalid",
    `${what} needs ${[...missing].join(", ")}, which the environment lacks. Set ${missing.size > 1 ? "them" : "it"}, or give a default as in \${${first}:-value}.`,
  );
}

/** The document that `substituteVariables` turns into this one. */
export function escapeVariables(document: unknown): unknown {
  return mapStrings(document, (text) => text.replaceAll("${", () => "$${"));
}

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]),
  );
}
