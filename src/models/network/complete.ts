import { sum } from '../../math/sum.js';
import { assessOutcome } from '../assessment.js';
import type { Assessment } from '../model.js';
import type { Prior } from './prior.js';
import type { NetworkStats } from './stats.js';
import type { Table } from './table.js';

/* Predictions about an event that gives every variable. They are products of one entry of each table. */

/** Weights for the target's states, given the row's other variables. All are 0 if the prior rules those out. */
export function targetWeights(stats: NetworkStats, prior: Prior, given: readonly number[], target: number): number[] {
  const { states, tables, draws } = stats;
  const row = [...given];
  const logChance = (table: Table): number => Math.log(prior.chance(table, row, states[table.child]!.length));
  const isAbout = ({ child, parents }: Table): boolean => child === target || parents.includes(target);
  // The other tables cancel within one graph, but say how well each of several explains the row.
  const logChances = tables.map((table) => (draws.length === 1 || isAbout(table) ? 0 : logChance(table)));
  const logWeights = states[target]!.map((_, state) => {
    row[target] = state;
    for (let i = 0; i < tables.length; i++) if (isAbout(tables[i]!)) logChances[i] = logChance(tables[i]!);
    return logAverage(stats, logChances);
  });
  const top = Math.max(...logWeights);
  return logWeights.map((logWeight) => (top === -Infinity ? 0 : Math.exp(logWeight - top)));
}

/**
 * The surprise of a whole event. The tail is that of its most surprising variable given its parents in the key's graph,
 * allowing for how many variables had the chance to surprise (Šidák's correction).
 */
export function assessRow(stats: NetworkStats, prior: Prior, row: number[], value: string): Assessment | undefined {
  const { states, tables } = stats;
  const parts = tables.map((table) =>
    assessOutcome(value, prior.alphas(table, row, states[table.child]!.length), row[table.child]!),
  );
  const logChances = parts.map(({ logLoss }) => -logLoss);
  const logLoss = 0 - logAverage(stats, logChances);
  const least = Math.min(...states.map((_, child) => parts[child]!.tail));
  return logLoss < Infinity ? { value, logLoss, tail: -Math.expm1(states.length * Math.log1p(-least)) } : undefined;
}

/** The log of the mean, over the draws, of the product of their tables' chances. */
function logAverage({ draws }: NetworkStats, logChances: number[]): number {
  const logProducts = draws.map(({ tables }) => tables.reduce((total, table) => total + logChances[table]!, 0));
  const top = Math.max(...logProducts);
  if (draws.length === 1 || top === -Infinity) return top;
  const scaled = draws.map(({ weight }, i) => weight * Math.exp(logProducts[i]! - top));
  return top + Math.log(sum(scaled) / sum(draws.map(({ weight }) => weight)));
}
