import {
  EOF,
  type IParserErrorMessageProvider,
  Lexer,
  type TokenType,
  tokenLabel,
} from "chevrotain";
import type { Expression, TypeSyntax } from "./ast";
import { ExpressionGrammar } from "./grammar";
import { hintAt } from "./hints";
import { Mistake } from "./mistake";
import { Numeral, TOKENS } from "./tokens";

export const MAX_SOURCE_CHARACTERS = 10_000;

function expectedOneOf(paths: TokenType[][]): string {
  const firsts = paths.flatMap((path) => path.slice(0, 1));
  if (firsts.includes(Numeral)) return "Expected a value, a field or a function.";
  return `Expected ${[...new Set(firsts.map(tokenLabel))].join(" or ")}.`;
}

const MESSAGES: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => `Expected ${tokenLabel(expected)} here.`,
  buildNotAllInputParsedMessage: () => "Expected an operator or the end.",
  buildNoViableAltMessage: ({ expectedPathsPerAlt }) => expectedOneOf(expectedPathsPerAlt.flat()),
  buildEarlyExitMessage: ({ expectedIterationPaths }) => expectedOneOf(expectedIterationPaths),
};

class Parser extends ExpressionGrammar {
  constructor() {
    super(TOKENS, { maxLookahead: 2, errorMessageProvider: MESSAGES });
    this.performSelfAnalysis();
  }
}

const lexer = new Lexer(TOKENS, { positionTracking: "onlyOffset", recoveryEnabled: false });
const parser = new Parser();

/** Throws a `Mistake`. */
export const parseExpression = (source: string): Expression =>
  parse(source, () => parser.expression());

/** Throws a `Mistake`. */
export const parseType = (source: string): TypeSyntax => parse(source, () => parser.type());

function parse<Tree>(source: string, rule: () => Tree): Tree {
  if (source.length > MAX_SOURCE_CHARACTERS) {
    const problem = `This is longer than ${MAX_SOURCE_CHARACTERS} characters. Split it into steps.`;
    throw new Mistake({ start: MAX_SOURCE_CHARACTERS }, problem);
  }
  const { tokens, errors } = lexer.tokenize(source);
  const stray = errors[0]?.offset;
  if (stray !== undefined) {
    const problem = "This character means nothing here. Put a field's name in `backquotes`.";
    throw new Mistake({ start: stray }, hintAt(source, stray) ?? problem);
  }

  parser.input = tokens;
  const tree = rule();
  const [error] = parser.errors;
  if (!error) return tree;
  const start = error.token.tokenType === EOF ? source.length : error.token.startOffset;
  throw new Mistake({ start }, hintAt(source, start, error) ?? error.message);
}
