import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const tint = (percent: number) => `color-mix(in srgb, var(--accent) ${percent}%, transparent)`;

const chrome = EditorView.theme({
  "&": { flex: "1", minWidth: "0", fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": {
    flex: "1",
    fontFamily: "var(--font-mono)",
    fontVariantLigatures: "none",
    lineHeight: "20px",
  },
  ".cm-content": { padding: "8px 0" },
  ".cm-cursor": { borderLeftColor: "var(--ink)" },
  ".cm-placeholder": { color: "var(--faint)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--faint)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "32px", paddingRight: "8px" },
  ".cm-gutter.cm-foldGutter": { display: "none !important" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "transparent" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground":
    { background: tint(22) },
  ".cm-selectionMatch, &.cm-focused .cm-matchingBracket": { background: tint(14) },
  ".cm-panels": { background: "var(--subtle)", color: "var(--ink)" },
  ".cm-tooltip": {
    background: "var(--raised)",
    border: "1px solid var(--line-strong)",
    borderRadius: "6px",
    overflow: "hidden",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--font-mono)", maxHeight: "16em" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 10px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: tint(16), color: "var(--ink)" },
  "&:not(.cm-focused) .cm-tooltip, .cm-completionIcon": { display: "none" },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.propertyName], color: "var(--syntax-keyword)" },
  { tag: [tags.typeName, tags.number, tags.bool, tags.null], color: "var(--syntax-number)" },
  { tag: tags.string, color: "var(--syntax-string)" },
  { tag: tags.special(tags.string), color: "var(--ink)" },
  { tag: [tags.comment, tags.punctuation], color: "var(--faint)" },
]);

/** Made of the console's tokens, so it follows light and dark by itself. */
export const editorTheme = [chrome, syntaxHighlighting(colours)];
