/** Offsets into the source text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface Name extends Span {
  text: string;
  /** Absent for a bare name, which matches in any case. */
  quote?: "`" | '"';
}

export interface TypeSyntax extends Span {
  /** In upper case. */
  name: string;
  /** The numbers of `DECIMAL(10, 2)`. */
  sizes: number[];
  /** What stands between `<` and `>`; only a STRUCT's members have names. */
  members: { name?: Name; type: TypeSyntax }[];
}

export type Comparison = "=" | "<>" | "<" | "<=" | ">" | ">=" | "IS DISTINCT FROM";
export type Arithmetic = "+" | "-" | "*" | "/" | "%";

/** The negated forms (`NOT IN`, `IS NOT NULL`) are a `not` around the plain one. */
export type Form =
  | { kind: "constant"; value: null | boolean | string }
  | { kind: "number"; literal: string }
  | { kind: "field"; name: Name }
  | { kind: "member"; of: Expression; name: Name }
  | { kind: "subscript"; of: Expression; index: Expression }
  | { kind: "not" | "is-null" | "negate" | "plus"; operand: Expression }
  | { kind: "and" | "or" | "concat"; left: Expression; right: Expression }
  | { kind: "compare"; operator: Comparison; left: Expression; right: Expression }
  | { kind: "arithmetic"; operator: Arithmetic; left: Expression; right: Expression }
  | { kind: "between"; operand: Expression; low: Expression; high: Expression }
  | { kind: "in"; operand: Expression; list: Expression[] }
  | { kind: "like"; operand: Expression; pattern: Expression; escape?: string }
  | { kind: "case"; subject?: Expression; branches: Branch[]; otherwise?: Expression }
  | { kind: "cast"; operand: Expression; type: TypeSyntax }
  | { kind: "array"; elements: Expression[] }
  | { kind: "struct"; members: { name: Name; value: Expression }[] }
  | { kind: "map"; entries: { key: Expression; value: Expression }[] }
  | { kind: "call"; name: Name; args: Expression[] };

export interface Branch {
  when: Expression;
  result: Expression;
}

export type Expression = Form & Span;
export type ExpressionOf<Kind extends Form["kind"]> = Expression & { kind: Kind };
