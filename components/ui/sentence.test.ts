import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Sentence } from "./sentence";

test("names become code, and a quoted value stays as it is", () => {
  const text = 'Field `temp` holds "`<b>`", unlike `ts`.';
  const html = renderToStaticMarkup(createElement(Sentence, { text })).replace(/ class=".*?"/g, "");
  expect(html).toBe(
    "Field <code>temp</code> holds &quot;`&lt;b&gt;`&quot;, unlike <code>ts</code>.",
  );
});
