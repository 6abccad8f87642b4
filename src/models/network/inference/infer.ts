import { Reject } from '../../../fields/reject.js';
import { sum } from '../../../math/sum.js';
import { NETWORK_LIMITS } from '../limits.js';
import type { Prior } from '../prior.js';
import type { NetworkStats } from '../stats.js';
import { withAncestors } from '../structure.js';
import type { Table } from '../table.js';
import { eliminate, planFor } from './eliminate.js';
import { cellsOf, type Factor, forEachCombination } from './factor.js';

/** A state's number for each variable that is given. */
export type Evidence = readonly (number | undefined)[];

export interface Inferred {
  /** For each combination of the variables asked about, in a factor's order. */
  chances: number[];
  chanceOfEvidence: number;
}

/** Filling a cell from a table costs about as much as this many multiplications. */
const LOOKUP_WORK = 10;

/**
 * The exact distribution of each group of variables given the evidence, averaged over the key's graphs.
 * It is all planned before any is worked out, so a question that is too large is refused at once.
 */
export function infer(stats: NetworkStats, prior: Prior, evidence: Evidence, groups: number[][]): Inferred[] {
  const { states, tables, draws } = stats;
  const sizes = states.map(({ length }) => length);
  const given = [...evidence.keys()].filter((variable) => evidence[variable] !== undefined);
  const scopeOf = ({ parents, child }: Table): number[] =>
    [...parents, child].filter((variable) => evidence[variable] === undefined);

  const factors = new Map<Table, Factor | undefined>();
  let work = 0;
  const jobs = groups.map((group) =>
    draws.map(({ weight, tables: places }) => {
      const parents = places.map((place) => tables[place]!.parents);
      // What lies below everything that is asked or given sums to 1.
      const needed = [...withAncestors(parents, [...group, ...given])].map((child) => tables[places[child]!]!);
      const plan = planFor(needed.map(scopeOf), group, sizes);
      work += plan.work;
      for (const table of needed) {
        if (!factors.has(table)) work += LOOKUP_WORK * cellsOf(scopeOf(table), sizes);
        factors.set(table, undefined);
      }
      if (work > NETWORK_LIMITS.questionWork) throw tooLarge();
      return { weight, needed, plan };
    }),
  );

  for (const table of factors.keys()) {
    const variables = scopeOf(table);
    const values = new Float64Array(cellsOf(variables, sizes));
    const row = evidence.map((state) => state ?? 0);
    forEachCombination(variables, sizes, row, (cell) => (values[cell] = prior.chance(table, row, sizes[table.child]!)));
    factors.set(table, { variables, values });
  }

  return groups.map((group, i) =>
    average(
      jobs[i]!.map(({ weight, needed, plan }) => {
        const own = needed.map((table) => factors.get(table)!);
        return { weight, ...eliminate(own, plan, group, sizes) };
      }),
    ),
  );
}

/** Each graph counts by its weight, times the chance that it gives the evidence. */
function average(joints: { weight: number; values: Float64Array; logScale: number }[]): Inferred {
  const top = Math.max(...joints.map(({ logScale }) => logScale));
  if (top === -Infinity) throw new Reject('out-of-range', "the prior's tables give these states together no chance");
  const weights = Array.from(joints[0]!.values, (_, cell) =>
    sum(joints.map(({ weight, values, logScale }) => weight * values[cell]! * Math.exp(logScale - top))),
  );
  const total = sum(weights);
  return {
    chances: weights.map((weight) => weight / total),
    chanceOfEvidence: Math.min(1, (Math.exp(top) * total) / sum(joints.map(({ weight }) => weight))),
  };
}

function tooLarge(): Reject {
  return new Reject(
    'over-limit',
    `an exact answer would take more than ${NETWORK_LIMITS.questionWork / 1e6} million steps; give more variables, or ask about fewer with "$ask": [..]`,
  );
}
