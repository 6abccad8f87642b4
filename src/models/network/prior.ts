import { sum } from '../../math/sum.js';
import type { Settings } from './settings.js';
import { countsAt, type Row, type Table } from './table.js';
import { own, placeOf, type Variable } from './variables.js';

/** The Dirichlet prior of each row of each table, and what counts make of it. */
export class Prior {
  private readonly alpha: number;
  /** For each child that has a table in the config, the alphas by its parents' states. */
  private readonly listed: (Map<string, number[]> | undefined)[];

  constructor({ prior, parents }: Settings, variables: readonly Variable[]) {
    this.alpha = prior.alpha;
    this.listed = variables.map(({ name }) => {
      const rows = own(prior.tables, name);
      if (!rows || parents === 'learn') return undefined;
      const states = (own(parents, name) ?? []).map((parent) => variables[placeOf(variables, parent)]!.states!);
      return new Map(
        rows.map(({ given, p }) => [
          given.map((state, i) => states[i]!.indexOf(state)).join(),
          p.map((chance) => (prior.weight * chance) / sum(p)),
        ]),
      );
    });
  }

  hasTable(child: number): boolean {
    return this.listed[child] !== undefined;
  }

  /** The posterior's alphas for the child's `size` states, under the configuration that this row has. */
  alphas(table: Table, row: Row, size: number): number[] {
    const counts = countsAt(table, row);
    const listed = this.listedAt(table, row);
    const alphas: number[] = [];
    for (let state = 0; state < size; state++) alphas.push((counts[state] ?? 0) + (listed?.[state] ?? this.alpha));
    return alphas;
  }

  /** The predictive chance of the child's state in this row. */
  chance(table: Table, row: Row, size: number): number {
    const counts = countsAt(table, row);
    const listed = this.listedAt(table, row);
    const state = row[table.child]!;
    const alpha = (counts[state] ?? 0) + (listed?.[state] ?? this.alpha);
    return alpha / (sum(counts) + (listed ? sum(listed) : size * this.alpha));
  }

  private listedAt({ child, parents }: Table, row: Row): number[] | undefined {
    return this.listed[child]?.get(parents.map((parent) => row[parent]).join());
  }
}
