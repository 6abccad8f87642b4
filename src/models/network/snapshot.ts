import { dirichletMode } from '../../math/dirichlet.js';
import { sum } from '../../math/sum.js';
import { cellsOf, forEachCombination } from './inference/factor.js';
import type { Prior } from './prior.js';
import { type NetworkStats, parentsIn } from './stats.js';
import { countsAt, forEachRow, type Table } from './table.js';
import { byName, type Variable } from './variables.js';

export interface ShownRow {
  given: Record<string, string>;
  n: number;
  p: Record<string, number> | null;
}

/** What a snapshot says of the key's graph. */
export interface ShownNetwork {
  /** In the config's order, which an object would lose for names that are numbers. */
  variables: string[];
  states: Record<string, string[]>;
  parents: Record<string, string[]>;
  tables: Record<string, ShownRow[]>;
  /** How many rows the last search saw, and the graph's score on them. */
  searched?: { rows: number; score: number };
  /** After MCMC, the chance of each arc. */
  edges?: { from: string; to: string; p: number }[];
}

/** A larger table shows only the rows that have occurred. */
const WHOLE_TABLE_CELLS_MAX = 1024;

export function showNetwork(
  stats: NetworkStats,
  variables: readonly Variable[],
  prior: Prior,
): ShownNetwork & { mle: unknown; map: unknown } {
  const { n, states, tables, searched } = stats;
  const names = variables.map(({ name }) => name);
  // The order in which states were met is an accident.
  const shownStates = variables.map((variable, i) => variable.states ?? states[i]!.toSorted());
  const ranks = states.map((own, i) => own.map((state) => shownStates[i]!.indexOf(state)));
  const parents = parentsIn(stats).map((own) => own.map((parent) => names[parent]!));

  const rows = names.map((_, child) => {
    const table = tables[child]!;
    const shown = shownStates[child]!;
    const places = shown.map((state) => states[child]!.indexOf(state));
    const inOrder = (values: readonly number[]): number[] => places.map((state) => values[state] ?? 0);
    return configurations(table, ranks, prior.hasTable(child)).map((row) => {
      const counts = inOrder(countsAt(table, row));
      const alphas = inOrder(prior.alphas(table, row, shown.length));
      const given = table.parents.map((parent) => states[parent]![row[parent]!]!);
      const shared = { given: byName(parents[child]!, given), n: sum(counts) };
      const rowBy = (weights: number[] | null): ShownRow => ({ ...shared, p: sharesByName(shown, weights) });
      return { predictive: rowBy(alphas), mle: rowBy(counts), map: rowBy(dirichletMode(alphas)) };
    });
  });
  const tablesBy = (estimate: 'predictive' | 'mle' | 'map'): ShownNetwork['tables'] =>
    byName(
      names,
      rows.map((own) => own.map((row) => row[estimate])),
    );

  return {
    mle: n > 0 ? tablesBy('mle') : null,
    map: tablesBy('map'),
    variables: names,
    states: byName(names, shownStates),
    parents: byName(names, parents),
    tables: tablesBy('predictive'),
    ...(searched && { searched: { rows: searched.rows, score: searched.score } }),
    ...(searched?.arcs && {
      edges: searched.arcs
        .map(({ from, to, p }) => ({ from: names[from]!, to: names[to]!, p }))
        .sort((a, b) => b.p - a.p),
    }),
  };
}

function sharesByName(states: string[], weights: number[] | null): ShownRow['p'] {
  const total = sum(weights ?? []);
  if (!(weights && total > 0)) return null;
  const shares = weights.map((weight) => weight / total);
  return byName(states, shares);
}

/** Rows that set the table's parents, in the order of the states' `ranks`. */
function configurations(table: Table, ranks: number[][], isWhole: boolean): number[][] {
  const { child, parents } = table;
  const sizes = ranks.map(({ length }) => length);
  if (sizes[child] === 0) return [];
  const rows: number[][] = [];
  const row: number[] = [];
  if (isWhole || cellsOf([...parents, child], sizes) <= WHOLE_TABLE_CELLS_MAX)
    forEachCombination(parents, sizes, row, () => rows.push(row.slice()));
  else
    forEachRow(table, (_, given) => {
      parents.forEach((parent, i) => (row[parent] = given[i]!));
      rows.push(row.slice());
    });
  return rows.sort((a, b) => {
    const first = parents.find((parent) => a[parent] !== b[parent]);
    return first === undefined ? 0 : ranks[first]![a[first]!]! - ranks[first]![b[first]!]!;
  });
}

export function isNetwork(snapshot: object): snapshot is ShownNetwork {
  return (snapshot as { posterior?: { family?: string } | null }).posterior?.family === 'network';
}
