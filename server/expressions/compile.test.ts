import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { kindOf, messageOf } from "@/lib/errors";
import { type JsonObject, parseJsonLiterally, stringifyJson } from "@/lib/values/json";
import { BadRecord } from "@/server/formats/bad-record";
import { compileCastTo, compileExpression } from "./compile";
import { nameOf } from "./functions/definition";
import { FUNCTIONS } from "./functions/table";

const RECORD = parseJsonLiterally(`{
  "n": 7, "zero": 0, "whole": 48.0, "price": 19.990, "id": 9007199254740993, "max": 9223372036854775807,
  "wide": 0.12345678901234567890123, "vast": 1e999999999, "name": "Ada", "none": null, "yes": true,
  "tags": ["b", "a", null, "b"], "geo": {"Lat": 1.5, "end": 2, "a.b": 3}, "Twin": 1, "tWIN": 2,
  "größe": 3, "at": "2025-08-19T12:00:00.123456+02:00", "doc": "{\\"a\\": [{\\"b\\": 1.50}]}"
}`) as JsonObject;

const run = (text: string, record = RECORD) =>
  stringifyJson(compileExpression(text).evaluate(record));

function thrownBy(work: () => unknown): unknown {
  try {
    work();
  } catch (thrown) {
    return thrown;
  }
  throw new Error("Nothing was thrown.");
}

/** One case a line: an expression, ⇒, and what is expected of it. */
const cases = (lines: string) =>
  lines
    .trim()
    .split("\n")
    .map(
      (line) => line.split("⇒").map((half) => half.trim().replaceAll("´", "`")) as [string, string],
    );

const RESULTS = cases(String.raw`
  1 + 2 * 3 - -4 % 3 ⇒ 8
  (1 + 2) * 3 /* nine */ -- really ⇒ 9
  ARRAY[n / 2, -n / 2, n / 2.0, whole / 5, whole * 2, 1e2] ⇒ [3,-3,3.5,9.6,96.0,100.0]
  ARRAY[id + 2, -9223372036854775808, 0.1 + 0.2, 1.50 * 2, 1.0 / 3] ⇒ [9007199254740995,-9223372036854775808,0.3,3.00,0.3333333333333333]
  wide + 1 ⇒ 1.12345678901234567890123
  ARRAY[price, vast, COALESCE(none, price, 1 / 0)] ⇒ [19.990,1e999999999,19.990]
  ARRAY[id = 9007199254740992e0, whole = 48, price = 19.99, 'a' < 'b', n != 7] ⇒ [false,true,true,true,false]
  ARRAY[none = 1, none <> 1, NOT none = 1, none + 1, none LIKE '%', none IN (NULL)] ⇒ [false,false,true,null,false,false]
  ARRAY[none AND false, none AND true, none OR true, NOT none, false AND 1 / 0 = 1] ⇒ [false,null,true,null,false]
  true OR false AND false ⇒ true
  ARRAY[none IS NULL, absent IS NOT NULL, none IS DISTINCT FROM 1, none IS NOT DISTINCT FROM NULL] ⇒ [true,false,true,true]
  ARRAY[n BETWEEN 7 AND 8 AND yes, n NOT BETWEEN 1 AND 7.5, n IN (1, 7.0), name NOT IN ('Ada')] ⇒ [true,false,true,false]
  ARRAY[name LIKE 'A_a', name LIKE 'a%', 'a.c' LIKE 'a._', 'abc' LIKE 'a._', '5%' LIKE '5!%' ESCAPE '!', '55' LIKE '5!%' ESCAPE '!'] ⇒ [true,false,true,false,true,false]
  CASE WHEN zero <> 0 THEN n / zero WHEN none THEN 1 ELSE -1 END ⇒ -1
  ARRAY[CASE n WHEN 1 THEN 'a' WHEN 7 THEN 'b' END, CASE none WHEN NULL THEN 1 END] ⇒ ["b",null]
  name + ' ' || 'it''s' ⇒ "Ada it's"
  ARRAY[NAME, ´NAME´, "name", Twin, GRÖßE, geo->lat, geo->end, geo['a.b'], geo['lat'], none->x] ⇒ ["Ada",null,"Ada",1,3,1.5,2,3,null,null]
  ARRAY[tags[1], tags[-1], tags[0], tags[9]] ⇒ ["b","b",null,null]
  ARRAY[constructor, __proto__, geo->toString, geo['__proto__'], map, notes, ending] ⇒ [null,null,null,null,null,null,null]
  STRUCT(a := n, ´b c´ := MAP('__proto__' := ARRAY[1])) ⇒ {"a":7,"b c":{"__proto__":[1]}}
  ARRAY[STRUCT(a := 1) = STRUCT(a := 1.0), ARRAY[1] = ARRAY[1, 2]] ⇒ [true,false]
  ARRAY[CAST(-1.9 AS INT), CAST(' 007 ' AS BIGINT), CAST(n AS DOUBLE), CAST('1.005' AS DECIMAL(4, 2)), CAST(none AS INT)] ⇒ [-1,7,7.0,1.01,null]
  ARRAY[CAST(price AS STRING), CAST(tags AS VARCHAR), CAST('Yes' AS BOOLEAN)] ⇒ ["19.990","[\"b\",\"a\",null,\"b\"]",true]
  CAST(price AS DECIMAL(10, 2)) * 100 ⇒ 1999.00
  ARRAY[CAST(at AS TIMESTAMP), CAST(1755604800 AS TIMESTAMP), CAST(at AS DATE)] ⇒ ["2025-08-19T10:00:00.123456Z","2025-08-19T12:00:00.000Z","2025-08-19"]
  CAST(at AS TIMESTAMP) < '2025-08-19T11:00:00Z' ⇒ true
  ARRAY[CAST(geo AS STRUCT<lat STRING, x ARRAY<INT>>), CAST(geo AS MAP<STRING, INT>)] ⇒ [{"lat":"1.5","x":null},{"Lat":1,"end":2,"a.b":3}]
  ARRAY[IFNULL(none, 1), NULLIF(zero, 0), NULLIF(n, none), UCASE(none)] ⇒ [1,null,7,null]
  ARRAY[CONCAT(name, none, '!'), CONCAT_WS('-', 'a', none, 'b'), INITCAP('aB cD'), lcase(name), TRIM(' a '), CHR(233)] ⇒ ["Ada!","a-b","Ab Cd","ada","a","é"]
  ARRAY[LEN('a😀'), SUBSTRING('a😀cd', 2, 2), SUBSTRING(name, -2), LPAD(name, 6, 'xy'), RPAD(name, 2, 'x')] ⇒ [2,"😀c","da","xyxAda","Ad"]
  ARRAY[INSTR('banana', 'an'), INSTR('banana', 'an', 1, 2), INSTR('banana', 'a', -1), INSTR('banana', 'x')] ⇒ [2,4,6,0]
  ARRAY[REPLACE('a.b', '.', '$&'), SPLIT('a,,b', ','), SPLIT_TO_MAP('a=1&b', '&', '='), MD5('')] ⇒ ["a$&b",["a","","b"],{"a":"1"},"d41d8cd98f00b204e9800998ecf8427e"]
  ARRAY[REGEXP_EXTRACT('(\d+)-', 'a12-3', 1), REGEXP_EXTRACT_ALL('\d', 'a1b2'), REGEXP_REPLACE('a1b2', '(\d)', '<$1\$>'), REGEXP_SPLIT_TO_ARRAY('a1b2', '\d')] ⇒ ["12",["1","2"],"a<1$>b<2$>",["a","b",""]]
  ARRAY[ABS(-1.50), CEIL(-1.5), FLOOR(-1.5), CEIL(price), SIGN(-n), TRUNC(1.29, 1), GREATEST(1, none, 2.5), LEAST('b', 'a')] ⇒ [1.50,-1,-2,20.0,-1,1.2,2.5,"a"]
  ARRAY[ROUND(2.5), ROUND(-2.5), ROUND(-2.51), ROUND(price), ROUND(1.005e0, 2), ROUND(1250, -2)] ⇒ [3,-2,-3,20,1.01,1300]
  ARRAY[SQRT(9), POWER(2, 10), LN(1), EXP(0)] ⇒ [3.0,1024.0,0.0,1.0]
  ARRAY[ARRAY_LENGTH(tags), ARRAY_CONTAINS(tags, 'a'), ARRAY_MAX(tags), ARRAY_MIN(tags), ARRAY_JOIN(ARRAY[1, 2], '-')] ⇒ [4,true,"b","a","1-2"]
  ARRAY[ARRAY_DISTINCT(tags), ARRAY_SORT(tags, 'desc'), ARRAY_REMOVE(tags, 'b'), SLICE(tags, 1, 2), ARRAY_CONCAT(ARRAY[1], ARRAY[2])] ⇒ [["b","a",null],["b","b","a",null],["a",null],["b","a"],[1,2]]
  ARRAY[MAP_KEYS(geo), MAP_VALUES(geo), JSON_KEYS(doc)] ⇒ [["Lat","end","a.b"],[1.5,2,3],["a"]]
  ARRAY[EXTRACTJSONFIELD(doc, '$.a[0].b'), EXTRACTJSONFIELD(doc, '$.x.y'), IS_JSON_STRING(name), JSON_ARRAY_LENGTH('[1]'), TO_JSON_STRING(name)] ⇒ ["1.50",null,false,1,"\"Ada\""]
  ARRAY[FROM_UNIXTIME(-1), UNIX_TIMESTAMP(at), TIMESTAMPADD(HOURS, 2, at), TIMESTAMPSUB(day, 1, '2024-03-01')] ⇒ ["1969-12-31T23:59:59.999Z",1755597600123,"2025-08-19T12:00:00.123456Z","2024-02-29T00:00:00.000Z"]
  FORMAT_TIMESTAMP(at, 'EEE d MMM yyyy ''at'' h:mm:ss.SSS a XXX', 'Asia/Kolkata') ⇒ "Tue 19 Aug 2025 at 3:30:00.123 PM +05:30"
  PARSE_TIMESTAMP('19/Aug/2025:12:00:00 -0700', 'dd/MMM/yyyy:HH:mm:ss Z') ⇒ "2025-08-19T19:00:00.000Z"
  PARSE_TIMESTAMP('26.10.2025 02:30', 'dd.MM.yyyy HH:mm', 'Europe/Berlin') ⇒ "2025-10-26T00:30:00.000Z"
  PARSE_TIMESTAMP('26.10.2025 03:30', 'dd.MM.yyyy HH:mm', 'Europe/Berlin') ⇒ "2025-10-26T02:30:00.000Z"
  ARRAY[STRINGTOTIMESTAMP('19700102', 'yyyyMMdd'), TIMESTAMPTOSTRING(0, 'HH:mm X'), CONVERT_TZ('2025-01-01T00:00', 'UTC', '-05:00')] ⇒ [86400000,"00:00 Z","2024-12-31T19:00:00.000Z"]
`);

test.each(RESULTS)("%s gives %s", (text, result) => {
  expect(run(text)).toBe(result);
});

test.each(
  cases(`
  n / zero ⇒ zero: In n / zero, the value 0 is a divisor of zero
  1 + (max + 1) ⇒ max: In (max + 1), the value 9223372036854775807 gives a result that does not fit in 64 bits
  n * name ⇒ name: In n * name, the value "Ada" is not a number
  name > 3 ⇒ name: In name > 3, the value "Ada" cannot be compared with 3
  yes AND n ⇒ n: In yes AND n, the value 7 is not true or false
  CAST(id AS INT) ⇒ id: In CAST(id AS INT), the value 9007199254740993 does not fit in 32 bits
  CAST(id AS DOUBLE) ⇒ id: In CAST(id AS DOUBLE), the value 9007199254740993 has more digits
  CAST(price AS DECIMAL(2, 1)) ⇒ price: In CAST(price AS DECIMAL(2, 1)), the value 19.990 has more than 1 digits
  vast + 1 ⇒ vast: In vast + 1, the value 1e999999999 has more than 1000 digits
  SQRT(-n) ⇒ n: In SQRT(-n), the value -7 gives a result that is not a finite number
  name->x ⇒ name: In name->x, the value "Ada" is not an object
  twin ⇒ twin: In twin, the value "twin" could mean ´Twin´ or ´tWIN´
  LPAD(name, 999999999, 'x') ⇒ name: In LPAD(name, 999999999, 'x'), the value 999999999 would make text longer
  PARSE_TIMESTAMP('30.02', 'dd.MM') ⇒ null: In PARSE_TIMESTAMP('30.02', 'dd.MM'), the value "30.02" is not a time
`),
)("%s fails the record with %s", (text, failure) => {
  const thrown = thrownBy(() => run(text)) as BadRecord;
  expect(thrown).toBeInstanceOf(BadRecord);
  expect(`${thrown.field}: ${thrown.reason}`).toContain(failure);
});

describe("a mistake", () => {
  const mistakeIn = (text: string) => {
    const thrown = thrownBy(() => compileExpression(text));
    expect(kindOf(thrown), messageOf(thrown)).toBe("invalid");
    return messageOf(thrown);
  };

  test.each(
    cases(`
    n > ⇒ column 4, at the end: Expected a value
    (n + 1 ⇒ column 7, at the end: Expected )
    n 1 ⇒ column 3, at "1": Expected an operator
    process.version ⇒ column 8, at ".version": Reach into an object with ->
    n == 1 ⇒ Compare with a single =
    a && b ⇒ Write AND
    name = 'Ada ⇒ column 8, at "'Ada": This text has no closing
    name = "Ada" ⇒ Write 'Ada' for text
    name = NULL ⇒ Write IS [NOT] NULL
    end > 1 ⇒ write ´end´
    n IS 3 ⇒ Expected NULL or DISTINCT
    CASE WHEN yes THEN 1 ⇒ Expected END
    1 + SUBSTRNG(name, 1) ⇒ column 5, at "SUBSTRNG(name, 1)": The function SUBSTRNG is not supported. Did you mean SUBSTRING?
    constructor('x') ⇒ The function CONSTRUCTOR is not supported
    upper(name) ⇒ Use UCASE
    LEN(name, 1) ⇒ LEN cannot take 2 arguments. Write LEN(text)
    TRANSFORM(tags, x => x) ⇒ Lambdas (=>) are not supported
    CAST(n AS TEXT) ⇒ column 11, at "TEXT)": The type TEXT is not supported. Did you mean STRING?
    CAST(n AS DECIMAL) ⇒ such as DECIMAL(12, 2)
    REGEXP_EXTRACT('(', name) ⇒ column 16
    FORMAT_TIMESTAMP(at, 'YYYY') ⇒ has YYYY, which is not supported
    FORMAT_TIMESTAMP(at, 'yyyy', 'Mars') ⇒ is not a time zone
    TIMESTAMPADD(MONTHS, 1, at) ⇒ Expected one of MILLISECONDS
    name LIKE 'a!' ESCAPE '!' ⇒ ends with its escape character
  `),
  )("in %s says: %s", (text, message) => {
    expect(mistakeIn(text)).toContain(message);
  });

  test("is placed by line and column", () => {
    expect(mistakeIn("n > 1\n  AND # 2")).toMatch(/^Line 2, column 7, at "# 2": /);
  });

  test("is made of too much length or depth, and the next expression is unharmed", () => {
    expect(mistakeIn(`'${"x".repeat(10_000)}'`)).toContain("longer than 10000");
    for (const opening of ["(", "NOT ", "- ", "ABS(", "a["]) {
      expect(mistakeIn(opening.repeat(2000))).toContain("nests more than 50");
    }
    expect(mistakeIn(`CAST(1 AS ${"ARRAY<".repeat(1000)}`)).toContain("nests more than 50");
    expect(mistakeIn(`1${"+1".repeat(4000)}`)).toContain("chains more than 500");
    expect(run(`${"ABS(".repeat(50)}1${"+1".repeat(400)}${")".repeat(50)}`)).toBe("401");
  });
});

test("patterns that make a backtracking engine hang finish", () => {
  const record = { text: "a".repeat(50_000) };
  expect(run(`text LIKE '${"%a".repeat(30)}b'`, record)).toBe("false");
  expect(run("REGEXP_EXTRACT('(a+)+b', text)", record)).toBe("null");
});

test("an expression lists the fields that it reads, and takes plain numbers", () => {
  const text = "CASE WHEN a->x > b THEN TIMESTAMPADD(DAYS, b, `c d`) END";
  expect(compileExpression(text).fields).toEqual(["a", "b", "c d"]);
  expect(run("ARRAY[a / 2, b[1] / 2]", { a: 7, b: [7.5] })).toBe("[3,3.75]");
});

test("a cast compiles on its own", () => {
  expect(stringifyJson(compileCastTo("array<decimal(5,2)>")(["1.5", null]))).toBe("[1.50,null]");
  expect(thrownBy(() => compileCastTo("BIGINT")("n/a"))).toEqual(
    new BadRecord('In the cast to BIGINT, the value "n/a" is not a number.'),
  );
  expect(() => compileCastTo("BYTES")).toThrow("The type BYTES is not supported");
});

test("whatever is applied to whatever, the outcome is JSON, a bad record or a mistake", () => {
  const operand = fc.constantFrom(
    ...Object.keys(RECORD),
    "-1",
    "''",
    "'('",
    "0.5",
    "1e308",
    "DAYS",
  );
  const types = ["INT", "DOUBLE", "DECIMAL(9,2)", "DATE", "BOOLEAN", "ARRAY<STRING>"];
  const call = fc
    .tuple(fc.constantFrom(...FUNCTIONS.keys()), fc.array(operand, { minLength: 1, maxLength: 3 }))
    .map(([name, args]) => `${name}(${args.join(", ")})`);
  const cast = fc.tuple(operand, fc.constantFrom(...types)).map(([a, b]) => `CAST(${a} AS ${b})`);
  const operator = fc.constantFrom("+", "-", "*", "/", "%", "||", "=", "<", "LIKE", "OR");
  const pair = fc.tuple(operand, operator, operand).map((parts) => parts.join(" "));

  fc.assert(
    fc.property(fc.oneof({ weight: 6, arbitrary: call }, cast, pair, fc.string()), (text) => {
      try {
        parseJsonLiterally(run(text));
      } catch (thrown) {
        if (!(thrown instanceof BadRecord) && kindOf(thrown) !== "invalid") throw thrown;
      }
    }),
    { seed: 4, numRuns: 20_000 },
  );
});

test("every function is tried above, and is in the manual as it is declared", () => {
  const manual = readFileSync("docs/expressions.md", "utf8");
  const tried = RESULTS.map(([text]) => text.toUpperCase()).join(" ");
  for (const definition of FUNCTIONS.values()) {
    expect(tried).toContain(`${nameOf(definition)}(`);
    expect(manual).toContain(`| \`${definition.signature}\` | ${definition.description} |`);
  }
});
