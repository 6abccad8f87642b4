import Table from 'cli-table3';

const BORDERS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';
const NO_BORDERS = { ...Object.fromEntries(BORDERS.split(' ').map((part) => [part, ''])), middle: '  ' };

export interface Column<Row> {
  title: string;
  align: 'left' | 'right';
  /** Undefined where the row has nothing of the kind. A column with nothing in it is left out. */
  cell: (row: Row) => string | undefined;
}

/** Rows in aligned columns under their titles, with no line break after the last. */
export function table<Row>(rows: Row[], all: Column<Row>[]): string {
  const columns = all.filter(({ cell }) => rows.some((row) => cell(row) !== undefined));
  const drawn = new Table({
    head: columns.map(({ title }) => title),
    colAligns: columns.map(({ align }) => align),
    chars: NO_BORDERS,
    style: { head: process.stdout.isTTY ? ['bold'] : [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  drawn.push(...rows.map((row) => columns.map(({ cell }) => cell(row) ?? '')));
  // The padding of the last column could make a line wrap.
  return drawn.toString().replace(/ +(?=(\p{Cc}\[\d+m)?$)/gmu, '');
}
