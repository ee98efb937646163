import { json } from "@codemirror/lang-json";
import { Annotation, Compartment, Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { basicSetup } from "codemirror";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { editorTheme } from "./editor-theme";
import { type Catalogue, sqlSupport } from "./sql-support";

export interface EditorProps {
  label: string;
  language: "sql" | "json" | "text";
  value: string;
  onChange: (value: string) => void;
  /** Called on Ctrl-Enter or Cmd-Enter. */
  onSubmit?: () => void;
  example?: string;
  catalogue?: Catalogue;
}

const languageSlot = new Compartment();
const fromProps = Annotation.define<true>();

function languageSupport(language: EditorProps["language"], catalogue?: Catalogue) {
  if (language === "text") return [];
  return language === "json" ? json() : sqlSupport(catalogue);
}

export default function CodeMirror(props: EditorProps) {
  const { label, language, value, example, catalogue } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | null>(null);

  const change = useEffectEvent((text: string) => props.onChange(text));
  const submit = useEffectEvent((view: EditorView) => {
    // Setting the selection closes the completion list, which would cover the result.
    view.dispatch({ selection: view.state.selection });
    props.onSubmit?.();
    return props.onSubmit !== undefined;
  });
  const createEditor = useEffectEvent(
    (parent: HTMLElement) =>
      new EditorView({
        parent,
        doc: value,
        extensions: [
          Prec.highest(keymap.of([{ key: "Mod-Enter", run: (view) => submit(view) }])),
          basicSetup,
          editorTheme,
          languageSlot.of([]),
          EditorView.lineWrapping,
          EditorView.updateListener.of(({ docChanged, transactions, state }) => {
            const isTyped = !transactions.some((step) => step.annotation(fromProps));
            if (docChanged && isTyped) change(state.doc.toString());
          }),
        ],
      }),
  );

  useEffect(() => {
    if (!host.current) return;
    const view = createEditor(host.current);
    editor.current = view;
    return () => view.destroy();
  }, []);

  useEffect(() => {
    editor.current?.dispatch({
      effects: languageSlot.reconfigure([
        languageSupport(language, catalogue),
        EditorView.contentAttributes.of({ "aria-label": label }),
        example ? placeholder(example) : [],
      ]),
    });
  }, [language, catalogue, label, example]);

  // Before the next keystroke can arrive, or an older value would undo it.
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.toString() === value) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: value },
      annotations: fromProps.of(true),
    });
  }, [value]);

  return <div ref={host} className="flex min-w-0 flex-1" />;
}
