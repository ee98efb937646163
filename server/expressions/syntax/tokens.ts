import { createToken, Lexer, type TokenType } from "chevrotain";

const category = (name: string, label: string) => createToken({ name, label, pattern: Lexer.NA });

/** Anything that can name a field or a function. */
export const Identifier = category("Identifier", "a name");
/** After `->`, a reserved word is a name too. */
export const Reserved = category("Reserved", "a name");

const BARE_NAME = /[\p{L}_@][\p{L}\p{M}\p{N}_@]*/uy;

// A function, because Chevrotain drops a pattern's Unicode flag.
const BareName = createToken({
  name: "BareName",
  categories: Identifier,
  line_breaks: false,
  pattern: (text: string, offset: number) => {
    BARE_NAME.lastIndex = offset;
    return BARE_NAME.exec(text);
  },
});

const keyword = (word: string, categories = Reserved) =>
  createToken({ name: word, pattern: new RegExp(word, "i"), longer_alt: BareName, categories });

export const keywords = {
  and: keyword("AND"),
  array: keyword("ARRAY", Identifier),
  as: keyword("AS"),
  between: keyword("BETWEEN"),
  case: keyword("CASE"),
  cast: keyword("CAST"),
  distinct: keyword("DISTINCT"),
  else: keyword("ELSE"),
  end: keyword("END"),
  escape: keyword("ESCAPE", Identifier),
  false: keyword("FALSE"),
  from: keyword("FROM"),
  in: keyword("IN"),
  is: keyword("IS"),
  like: keyword("LIKE"),
  map: keyword("MAP", Identifier),
  not: keyword("NOT"),
  null: keyword("NULL"),
  or: keyword("OR"),
  struct: keyword("STRUCT", Identifier),
  // biome-ignore lint/suspicious/noThenProperty: a token, not a function, so nothing awaits it
  then: keyword("THEN"),
  true: keyword("TRUE"),
  when: keyword("WHEN"),
};

export const Comparator = category("Comparator", "a comparison");
export const Sign = category("Sign", "+ or -");
export const Multiplier = category("Multiplier", "*, / or %");

const symbol = (text: string, ...categories: TokenType[]) =>
  createToken({ name: `Symbol ${text}`, label: text, pattern: text, categories });

/** A longer symbol comes before its first character. */
export const symbols = {
  arrow: symbol("->"),
  assign: symbol(":="),
  concat: symbol("||"),
  notEqual: symbol("<>", Comparator),
  bangEqual: symbol("!=", Comparator),
  atMost: symbol("<=", Comparator),
  atLeast: symbol(">=", Comparator),
  less: symbol("<", Comparator),
  greater: symbol(">", Comparator),
  equal: symbol("=", Comparator),
  plus: symbol("+", Sign),
  minus: symbol("-", Sign),
  times: symbol("*", Multiplier),
  divide: symbol("/", Multiplier),
  remainder: symbol("%", Multiplier),
  open: symbol("("),
  close: symbol(")"),
  openBracket: symbol("["),
  closeBracket: symbol("]"),
  comma: symbol(","),
};

export const Text = createToken({
  name: "Text",
  label: "text in single quotes",
  pattern: /'(?:[^']|'')*'/,
});

export const Numeral = createToken({
  name: "Numeral",
  label: "a number",
  pattern: /(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?/,
});

const QuotedName = createToken({
  name: "QuotedName",
  pattern: /`(?:[^`]|``)*`|"(?:[^"]|"")*"/,
  categories: Identifier,
});

const Blank = createToken({
  name: "Blank",
  pattern: /\s+|--[^\n]*|\/\*[\s\S]*?\*\//,
  group: Lexer.SKIPPED,
});

/** In the order in which the lexer tries them. */
export const TOKENS: TokenType[] = [
  Blank,
  Text,
  Numeral,
  QuotedName,
  ...Object.values(symbols),
  ...Object.values(keywords),
  BareName,
  Identifier,
  Reserved,
  Comparator,
  Sign,
  Multiplier,
];
