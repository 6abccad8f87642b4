import type { JSX } from 'preact';
import { colours } from '../charts/colours.js';
import { chance } from '../format.js';
import { type Column, LeftOut, Table } from './table.js';

export type Chances = Record<string, number>;

export interface Part {
  name: string;
  p: number;
  colour: string;
}

const SHOWN_MAX = 30;

export function likeliestFirst(chances: Chances | null | undefined): [string, number][] {
  return Object.entries(chances ?? {}).sort(([, a], [, b]) => b - a);
}

export function ShareBar({ parts }: { parts: Part[] }): JSX.Element {
  const told = parts.map(({ name, p }) => `${name} ${chance(p)}`);
  return (
    <div class="share-bar" role="img" aria-label={told.join(', ')}>
      {parts.map(({ p, colour }, i) => (
        <i title={told[i]} style={{ width: `${100 * p}%`, background: colour }} />
      ))}
    </div>
  );
}

interface Props {
  /** What the names are of. */
  noun: string;
  chances: Chances | null | undefined;
  colour?: string;
  more?: Column<[string, number]>[];
  shownMax?: number;
}

/** Names and their chances, the likeliest first. */
export function ChanceTable({
  noun,
  chances,
  colour = colours.next,
  more = [],
  shownMax = SHOWN_MAX,
}: Props): JSX.Element {
  const rows = likeliestFirst(chances);
  return (
    <>
      <Table
        label={`Chance by ${noun.toLowerCase()}`}
        rows={rows.slice(0, shownMax)}
        columns={[
          { title: noun, kind: 'name', cell: ([name]) => <bdi>{name}</bdi> },
          ...more,
          { title: 'Chance', kind: 'number', cell: ([, p]) => <b>{chance(p)}</b> },
          { title: '', kind: 'picture', cell: ([name, p]) => <ShareBar parts={[{ name, p, colour }]} /> },
        ]}
      />
      <LeftOut count={rows.length - shownMax} />
    </>
  );
}
