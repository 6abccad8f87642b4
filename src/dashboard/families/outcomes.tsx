// What the families with a chance for each of several names have in common.
import type { JSX } from 'preact';
import type { Prediction } from '../../server/replies.js';
import { Bands } from '../charts/bands.js';
import { SERIES_MAX, seriesColour } from '../charts/colours.js';
import { chance } from '../format.js';
import { own } from '../own.js';
import { type Chances, likeliestFirst, type Part, ShareBar } from '../parts/chances.js';
import { Swatch } from '../parts/legend.js';
import type { BoardColumn } from './family.js';

const LINES_MAX = 6;
const COLUMNS_MAX = 4;

type ChancesOf<Row> = (row: Row) => Chances | null | undefined;

/** The chances of the names that are now the likeliest, over time. */
export function ChanceHistory<Row extends Prediction>(props: {
  history: Row[];
  chancesOf: ChancesOf<Row>;
}): JSX.Element {
  const { history, chancesOf } = props;
  const latest = history.at(-1);
  const bands = likeliestFirst(latest && chancesOf(latest))
    .slice(0, LINES_MAX)
    .map(([name], i) => ({ name, colour: seriesColour(i), centre: (row: Row) => own(chancesOf(row), name) }));
  return <Bands label="History of the chances" history={history} bands={bands} format={chance} isShare hasZero />;
}

/** A leaderboard's columns for the names that its rows give the most chance. `path` is where a snapshot has them. */
export function chanceColumns<Row>(rows: Row[], chancesOf: ChancesOf<Row>, path: string): BoardColumn<Row>[] {
  const totals = new Map<string, number>();
  for (const row of rows)
    for (const [name, p] of Object.entries(chancesOf(row) ?? {})) totals.set(name, (totals.get(name) ?? 0) + p);
  const names = likeliestFirst(Object.fromEntries(totals))
    .map(([name]) => name)
    .slice(0, SERIES_MAX);
  const partsOf = (row: Row): Part[] =>
    names.map((name, i) => ({ name, p: own(chancesOf(row), name) ?? 0, colour: seriesColour(i) }));
  return [
    ...names.slice(0, COLUMNS_MAX).map((name, i): BoardColumn<Row> => ({
      title: <Swatch name={name} colour={seriesColour(i)} />,
      kind: 'number',
      isMinor: i > 1,
      cell: (row) => chance(own(chancesOf(row), name)),
      sortBy: `${path}.${name}`,
    })),
    { title: '', kind: 'picture', cell: (row) => <ShareBar parts={partsOf(row)} /> },
  ];
}
