import { expect, test } from "vitest";
import { splitValues } from "./split-values";

test("a pretty-printed document is one value, as typed", () => {
  const document = '{\n  "humidity": 48.0,\n  "id": 9007199254740993\n}';
  expect(splitValues(`\n${document}\n`)).toEqual({ values: [document] });
});

test("each line is a value, and blank lines are none", () => {
  expect(splitValues('{"a":1.0}\r\n\r\n{"a":2}\n')).toEqual({ values: ['{"a":1.0}', '{"a":2}'] });
  expect(splitValues(" \n")).toEqual({ values: [] });
});

test("a broken line is named, and none is sent", () => {
  expect(splitValues('{"a":1}\n\n{"a":')).toEqual({ problem: expect.stringMatching(/^Line 3 /) });
});

test("a broken document is not blamed on its first line", () => {
  expect(splitValues('{\n  "a": 1,\n}')).toEqual({
    problem: expect.stringMatching(/^This is not/),
  });
});
