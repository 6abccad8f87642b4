import type { ComponentChildren, JSX } from 'preact';
import { counted } from '../format.js';

export interface Column<Row> {
  title: ComponentChildren;
  cell: (row: Row, index: number) => ComponentChildren;
  /** A number stands to the right, and a picture takes the room that is left. */
  kind?: 'number' | 'picture' | 'name' | 'rank' | 'prose' | 'gauge';
  /** It is left out where there is little room. */
  isMinor?: boolean;
  /** It may break into lines where there is little room. */
  wraps?: boolean;
  sorted?: 'ascending' | 'descending';
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** Keeps the focus on a row as it moves. */
  idOf?: (row: Row) => string;
}

export function Table<Row>({ label, columns, rows, idOf }: Props<Row>): JSX.Element {
  const classOf = ({ kind, isMinor, wraps }: Column<Row>): string =>
    [kind, isMinor && 'minor', wraps && 'wraps'].filter(Boolean).join(' ');
  return (
    <div class="scroller">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col" class={classOf(column)} aria-sort={column.sorted}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={idOf?.(row) ?? index}>
              {columns.map((column) => (
                <td class={classOf(column)}>{column.cell(row, index)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function LeftOut({ count }: { count: number }): JSX.Element | null {
  return count > 0 ? <p class="note">{counted(count, 'more row')} left out.</p> : null;
}
