import { useVirtualizer } from "@tanstack/react-virtual";
import { clsx } from "clsx";
import { type MouseEvent, type ReactNode, useRef } from "react";
import { useIsNarrow } from "./use-is-narrow";

export interface GridColumn<Row> {
  header: string;
  /** Shown beside the header, such as a type. */
  detail?: string;
  /** Explains the column on hover. */
  hint?: string;
  /** In pixels. For a column that grows, the least. */
  width: number;
  grows?: boolean;
  numeric?: boolean;
  code?: boolean;
  /** Breaks into lines instead of ending in an ellipsis. */
  wraps?: boolean;
  /** Left out on a phone, to make room for the columns that matter most. */
  minor?: boolean;
  cell: (row: Row) => ReactNode;
}

const ROW_HEIGHT = 35;

/** The console's one table. Only the rows in view are in the document. */
export function DataGrid<Row>({
  label,
  columns: allColumns,
  rows,
  onOpen,
  footer,
  heightClass = "max-h-[max(20rem,100dvh-14rem)]",
}: {
  label: string;
  columns: GridColumn<Row>[];
  rows: Row[];
  onOpen?: (row: Row) => void;
  footer?: ReactNode;
  heightClass?: string;
}) {
  const isNarrow = useIsNarrow();
  const columns = allColumns.filter((column) => !(isNarrow && column.minor));
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const inView = virtualizer.getVirtualItems();
  const spaceAbove = inView[0]?.start ?? 0;
  const spaceBelow = virtualizer.getTotalSize() - (inView.at(-1)?.end ?? 0);

  // With no column that grows, an empty one takes the spare width.
  const filler = columns.some((column) => column.grows) ? null : <td aria-hidden />;
  const keyed = columns.map((column, index) => ({ ...column, key: `${index} ${column.header}` }));

  return (
    <div className="min-w-0 overflow-hidden rounded-lg border">
      <div ref={scroller} className={clsx("overflow-auto -outline-offset-2", heightClass)}>
        <table
          aria-label={label}
          aria-rowcount={rows.length + 1}
          className="w-full table-fixed border-separate border-spacing-0"
          style={{ minWidth: columns.reduce((sum, column) => sum + column.width, 0) }}
        >
          <thead className="sticky top-0 z-10 bg-subtle">
            <tr>
              {keyed.map((column) => (
                <HeaderCell key={column.key} column={column} />
              ))}
              {filler}
            </tr>
          </thead>
          <tbody>
            {spaceAbove > 0 && <tr aria-hidden style={{ height: spaceAbove }} />}
            {inView.map(({ index }) => {
              const row = rows[index] as Row;
              return (
                <tr
                  key={index}
                  ref={virtualizer.measureElement}
                  data-index={index}
                  aria-rowindex={index + 2}
                  tabIndex={onOpen && 0}
                  onClick={(event) => isPlainClick(event) && onOpen?.(row)}
                  onKeyDown={(event) => {
                    if (event.key === "Enter" && event.target === event.currentTarget)
                      onOpen?.(row);
                  }}
                  className={clsx(
                    "-outline-offset-2 *:border-t hover:bg-hover",
                    onOpen && "cursor-pointer",
                  )}
                >
                  {keyed.map((column) => (
                    <td key={column.key} className={cellClass(column)}>
                      {column.cell(row)}
                    </td>
                  ))}
                  {filler}
                </tr>
              );
            })}
            {spaceBelow > 0 && <tr aria-hidden style={{ height: spaceBelow }} />}
          </tbody>
        </table>
      </div>
      {footer && <div className="border-t bg-subtle px-3 py-2 text-muted text-xs">{footer}</div>}
    </div>
  );
}

function HeaderCell<Row>({ column }: { column: GridColumn<Row> }) {
  return (
    <th
      scope="col"
      title={column.hint}
      style={{ width: column.grows ? undefined : column.width }}
      className={clsx(
        "h-8 truncate px-3 font-medium text-muted text-xs",
        column.numeric ? "text-right" : "text-left",
      )}
    >
      {column.header}
      {column.detail && <span className="ml-1.5 font-normal text-faint">{column.detail}</span>}
    </th>
  );
}

const cellClass = <Row,>(column: GridColumn<Row>) =>
  clsx(
    "px-3 py-1.75 align-top leading-5",
    column.wraps ? "wrap-anywhere" : "truncate",
    column.numeric && "text-right tabular-nums",
    column.code && "code",
  );

/** Following a link in a row, or selecting its text, must not also open the row. */
function isPlainClick({ target }: MouseEvent): boolean {
  const isOnControl = target instanceof Element && target.closest("a, button") !== null;
  return !isOnControl && !window.getSelection()?.toString();
}
