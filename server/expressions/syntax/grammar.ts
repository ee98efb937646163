import { EmbeddedActionsParser, type IToken, type TokenType } from "chevrotain";
import type {
  Arithmetic,
  Branch,
  Comparison,
  Expression,
  Form,
  Name,
  Span,
  TypeSyntax,
} from "./ast";
import { Mistake } from "./mistake";
import {
  Comparator,
  Identifier,
  keywords,
  Multiplier,
  Numeral,
  Reserved,
  Sign,
  symbols,
  Text,
} from "./tokens";

/** Each level takes some forty stack frames. */
export const MAX_NESTING = 50;

/**
 * KSQL's expressions, loosest binding first. A parser extends it, adds its own rules and then
 * analyses itself. Chevrotain runs each rule once on dummy tokens to learn the grammar, so anything
 * that looks into a subrule's result is inside `ACTION`.
 */
export abstract class ExpressionGrammar extends EmbeddedActionsParser {
  private nesting = 0;

  readonly expression: () => Expression = this.RULE("expression", () =>
    this.nested(() => {
      const start = this.start();
      let left = this.SUBRULE(this.conjunction);
      this.MANY(() => {
        this.CONSUME(keywords.or);
        left = this.node(start, { kind: "or", left, right: this.SUBRULE1(this.conjunction) });
      });
      return left;
    }),
  );

  private readonly conjunction = this.RULE("conjunction", (): Expression => {
    const start = this.start();
    let left = this.SUBRULE(this.negation);
    this.MANY(() => {
      this.CONSUME(keywords.and);
      left = this.node(start, { kind: "and", left, right: this.SUBRULE1(this.negation) });
    });
    return left;
  });

  private readonly negation: () => Expression = this.RULE("negation", () => {
    const start = this.start();
    return this.either<Expression>(
      () => {
        this.CONSUME(keywords.not);
        const operand = this.nested(() => this.SUBRULE(this.negation));
        return this.node(start, { kind: "not", operand });
      },
      () => {
        const operand = this.SUBRULE(this.concatenation);
        return (
          this.OPTION(() => this.SUBRULE(this.predicate, { ARGS: [operand, start] })) ?? operand
        );
      },
    );
  });

  private readonly predicate = this.RULE("predicate", (left: Expression, start: number) => {
    let isNegated = false;
    const form = this.either<Form>(
      () => {
        const { image } = this.CONSUME(Comparator);
        const operator = (image === "!=" ? "<>" : image) as Comparison;
        return { kind: "compare", operator, left, right: this.SUBRULE(this.concatenation) };
      },
      () => {
        this.CONSUME(keywords.is);
        isNegated = this.OPTION(() => this.CONSUME(keywords.not)) !== undefined;
        return this.SUBRULE(this.identity, { ARGS: [left] });
      },
      () => {
        isNegated = this.OPTION1(() => this.CONSUME1(keywords.not)) !== undefined;
        return this.SUBRULE(this.membership, { ARGS: [left] });
      },
    );
    const operand = this.node(start, form);
    return isNegated ? this.node(start, { kind: "not", operand }) : operand;
  });

  private readonly identity = this.RULE("identity", (left: Expression) =>
    this.either<Form>(
      () => {
        this.CONSUME(keywords.null);
        return { kind: "is-null", operand: left };
      },
      () => {
        this.CONSUME(keywords.distinct);
        this.CONSUME(keywords.from);
        const right = this.SUBRULE(this.concatenation);
        return { kind: "compare", operator: "IS DISTINCT FROM", left, right };
      },
    ),
  );

  private readonly membership = this.RULE("membership", (operand: Expression) =>
    this.either<Form>(
      () => {
        this.CONSUME(keywords.between);
        const low = this.SUBRULE(this.concatenation);
        this.CONSUME(keywords.and);
        return { kind: "between", operand, low, high: this.SUBRULE1(this.concatenation) };
      },
      () => {
        this.CONSUME(keywords.in);
        this.CONSUME(symbols.open);
        const list = this.listOf(() => this.SUBRULE(this.expression));
        this.CONSUME(symbols.close);
        return { kind: "in", operand, list };
      },
      () => {
        this.CONSUME(keywords.like);
        const pattern = this.SUBRULE2(this.concatenation);
        const escapeCharacter = this.OPTION(() => {
          this.CONSUME(keywords.escape);
          return unquote(this.CONSUME(Text).image);
        });
        return { kind: "like", operand, pattern, escape: escapeCharacter };
      },
    ),
  );

  private readonly concatenation = this.RULE("concatenation", (): Expression => {
    const start = this.start();
    let left = this.SUBRULE(this.sum);
    this.MANY(() => {
      this.CONSUME(symbols.concat);
      left = this.node(start, { kind: "concat", left, right: this.SUBRULE1(this.sum) });
    });
    return left;
  });

  private readonly sum = this.RULE("sum", () => this.chain(Sign, this.product));
  private readonly product = this.RULE("product", () => this.chain(Multiplier, this.signed));

  private readonly signed: () => Expression = this.RULE("signed", () => {
    const start = this.start();
    return this.either<Expression>(
      () => {
        const kind = this.CONSUME(Sign).image === "-" ? "negate" : "plus";
        return this.node(start, { kind, operand: this.nested(() => this.SUBRULE(this.signed)) });
      },
      () => this.SUBRULE(this.path),
    );
  });

  private readonly path = this.RULE("path", (): Expression => {
    const start = this.start();
    let of = this.SUBRULE(this.primary);
    this.MANY(() => {
      const step = this.either<Form>(
        () => {
          this.CONSUME(symbols.arrow);
          return { kind: "member", of, name: this.SUBRULE(this.memberName) };
        },
        () => {
          this.CONSUME(symbols.openBracket);
          const index = this.SUBRULE(this.expression);
          this.CONSUME(symbols.closeBracket);
          return { kind: "subscript", of, index };
        },
      );
      of = this.node(start, step);
    });
    return of;
  });

  private readonly primary = this.RULE("primary", (): Expression => {
    const start = this.start();
    const form = this.either<Form>(
      () => ({ kind: "number", literal: this.CONSUME(Numeral).image }),
      () => ({ kind: "constant", value: unquote(this.CONSUME(Text).image) }),
      () => this.constant(keywords.null, null),
      () => this.constant(keywords.true, true),
      () => this.constant(keywords.false, false),
      () => {
        this.CONSUME(symbols.open);
        const inner = this.SUBRULE(this.expression);
        this.CONSUME(symbols.close);
        return inner;
      },
      () => this.SUBRULE(this.caseOf),
      () => this.SUBRULE(this.cast),
      () => this.SUBRULE(this.array),
      () => this.SUBRULE(this.struct),
      () => this.SUBRULE(this.map),
      () => this.SUBRULE(this.fieldOrCall),
    );
    return this.node(start, form);
  });

  private readonly caseOf = this.RULE("caseOf", (): Form => {
    this.CONSUME(keywords.case);
    const subject = this.OPTION(() => this.SUBRULE(this.expression));
    const branches: Branch[] = [];
    this.AT_LEAST_ONE(() => {
      this.CONSUME(keywords.when);
      const when = this.SUBRULE1(this.expression);
      this.CONSUME(keywords.then);
      branches.push({ when, result: this.SUBRULE2(this.expression) });
    });
    const otherwise = this.OPTION1(() => {
      this.CONSUME(keywords.else);
      return this.SUBRULE3(this.expression);
    });
    this.CONSUME(keywords.end);
    return { kind: "case", subject, branches, otherwise };
  });

  private readonly cast = this.RULE("cast", (): Form => {
    this.CONSUME(keywords.cast);
    this.CONSUME(symbols.open);
    const operand = this.SUBRULE(this.expression);
    this.CONSUME(keywords.as);
    const type = this.SUBRULE(this.type);
    this.CONSUME(symbols.close);
    return { kind: "cast", operand, type };
  });

  private readonly array = this.RULE("array", (): Form => {
    this.CONSUME(keywords.array);
    this.CONSUME(symbols.openBracket);
    const elements = this.listOf(() => this.SUBRULE(this.expression));
    this.CONSUME(symbols.closeBracket);
    return { kind: "array", elements };
  });

  private readonly struct = this.RULE("struct", (): Form => {
    this.CONSUME(keywords.struct);
    this.CONSUME(symbols.open);
    const members = this.listOf(() => {
      const name = this.SUBRULE(this.memberName);
      this.CONSUME(symbols.assign);
      return { name, value: this.SUBRULE(this.expression) };
    });
    this.CONSUME(symbols.close);
    return { kind: "struct", members };
  });

  private readonly map = this.RULE("map", (): Form => {
    this.CONSUME(keywords.map);
    this.CONSUME(symbols.open);
    const entries = this.listOf(() => {
      const key = this.SUBRULE(this.expression);
      this.CONSUME(symbols.assign);
      return { key, value: this.SUBRULE1(this.expression) };
    });
    this.CONSUME(symbols.close);
    return { kind: "map", entries };
  });

  private readonly fieldOrCall = this.RULE("fieldOrCall", (): Form => {
    const name = nameOf(this.CONSUME(Identifier));
    const args = this.OPTION(() => {
      this.CONSUME(symbols.open);
      const list = this.OPTION1(() => this.listOf(() => this.SUBRULE(this.expression)));
      this.CONSUME(symbols.close);
      return list ?? [];
    });
    return args ? { kind: "call", name, args } : { kind: "field", name };
  });

  private readonly memberName = this.RULE("memberName", () =>
    this.either(
      () => nameOf(this.CONSUME(Identifier)),
      () => nameOf(this.CONSUME(Reserved)),
    ),
  );

  readonly type: () => TypeSyntax = this.RULE("type", () => {
    const start = this.start();
    let sizes: number[] = [];
    let members: TypeSyntax["members"] = [];
    const name = this.CONSUME(Identifier).image.toUpperCase();
    this.OPTION(() => {
      this.CONSUME(symbols.open);
      sizes = this.listOf(() => Number(this.CONSUME(Numeral).image));
      this.CONSUME(symbols.close);
    });
    this.OPTION1(() => {
      members = this.nested(() => this.SUBRULE(this.typeMembers, { ARGS: [name === "STRUCT"] }));
    });
    return this.node(start, { name, sizes, members });
  });

  private readonly typeMembers = this.RULE("typeMembers", (areNamed: boolean) => {
    this.CONSUME(symbols.less);
    const members = this.listOf(() => ({
      name: this.OPTION({ GATE: () => areNamed, DEF: () => this.SUBRULE(this.memberName) }),
      type: this.SUBRULE(this.type),
    }));
    this.CONSUME(symbols.greater);
    return members;
  });

  private chain(operators: TokenType, operand: () => Expression): Expression {
    const start = this.start();
    let left = this.SUBRULE(operand);
    this.MANY(() => {
      const operator = this.CONSUME(operators).image as Arithmetic;
      left = this.node(start, {
        kind: "arithmetic",
        operator,
        left,
        right: this.SUBRULE1(operand),
      });
    });
    return left;
  }

  private constant(word: TokenType, value: boolean | null): Form {
    this.CONSUME(word);
    return { kind: "constant", value };
  }

  /** The first alternative that fits, so `MAP(` builds a map before it could call a function. */
  private either<Result>(...alternatives: (() => Result)[]): Result {
    return this.OR({ DEF: alternatives.map((ALT) => ({ ALT })), IGNORE_AMBIGUITIES: true });
  }

  private listOf<Item>(item: () => Item): Item[] {
    const items: Item[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: symbols.comma, DEF: () => items.push(item()) });
    return items;
  }

  private nested<Result>(rule: () => Result): Result {
    if (this.nesting > MAX_NESTING) {
      const problem = `This nests more than ${MAX_NESTING} levels deep. Split it into steps.`;
      throw new Mistake({ start: this.LA(0).startOffset }, problem);
    }
    this.nesting++;
    try {
      return rule();
    } finally {
      this.nesting--;
    }
  }

  private start(): number {
    return this.ACTION(() => this.LA(1).startOffset);
  }

  /** Spans from `start` to the token just read. */
  private node<const Fields extends object>(start: number, fields: Fields): Fields & Span {
    return this.ACTION(() => ({ ...fields, start, end: endOf(this.LA(0)) }));
  }
}

const endOf = (token: IToken) => token.startOffset + token.image.length;

function unquote(image: string): string {
  const quote = image.charAt(0);
  return image.slice(1, -1).replaceAll(quote + quote, quote);
}

function nameOf(token: IToken): Name {
  const span = { start: token.startOffset, end: endOf(token) };
  const quote = token.image.charAt(0);
  if (quote !== "`" && quote !== '"') return { ...span, text: token.image };
  return { ...span, text: unquote(token.image), quote };
}
