import { PostgreSQL, sql } from "@codemirror/lang-sql";
import type { EditorState, Extension } from "@codemirror/state";

/** Column names by `schema.table`, for completion. */
export interface Catalogue {
  tables: Record<string, string[]>;
  defaultSchema: string;
}

interface CompletionContext {
  state: EditorState;
  matchBefore(pattern: RegExp): { from: number; text: string } | null;
}

/** CodeMirror offers columns only after `table.`; this offers those of every table named. */
function completeBareColumns({ tables }: Catalogue) {
  return (context: CompletionContext) => {
    const word = context.matchBefore(/[\w."']+/);
    if (!word || !/^[a-z_]\w*$/i.test(word.text)) return null;

    const words = new Set(context.state.doc.toString().split(/\W+/));
    const columns = Object.entries(tables).flatMap(([table, names]) =>
      words.has(table.slice(table.indexOf(".") + 1)) ? names : [],
    );
    const options = [...new Set(columns)].map((label) => ({
      label,
      apply: /^[a-z_][a-z\d_]*$/.test(label) ? label : `"${label.replaceAll('"', '""')}"`,
      boost: 1,
    }));
    return { from: word.from, options, validFor: /^\w*$/ };
  };
}

export function sqlSupport(catalogue?: Catalogue): Extension {
  const support = sql({
    dialect: PostgreSQL,
    upperCaseKeywords: true,
    schema: catalogue?.tables,
    defaultSchema: catalogue?.defaultSchema,
  });
  if (!catalogue) return support;
  return [support, support.language.data.of({ autocomplete: completeBareColumns(catalogue) })];
}
