import type { Distribution } from '../math/continuous.js';
import type { Odds } from '../math/counts.js';
import { sum } from '../math/sum.js';
import type { Assessment } from './model.js';

/** Weights this close are a tie that rounding has broken. */
const TIE = 1 + 1e-12;

/** The outcome at `place` came, of some whose chances go as `weights`. */
export function assessOutcome(value: Assessment['value'], weights: readonly number[], place: number): Assessment {
  const total = sum(weights);
  const own = weights[place]!;
  let noLikelier = 0;
  for (let i = 0; i < weights.length; i++) if (weights[i]! <= own * TIE) noLikelier += weights[i]!;
  return {
    value,
    logLoss: Math.log(total / own),
    tail: noLikelier / total,
    outcomes: {
      chances: weights.map((weight) => weight / total),
      counts: weights.map((_, i) => (i === place ? 1 : 0)),
    },
  };
}

export function assessCount(value: number, { logMass, below, above }: Odds): Assessment {
  const tail = Math.min(1, 2 * (Math.min(below, above) + Math.exp(logMass)));
  return { value, logLoss: -logMass, tail, rank: { below, above } };
}

/** For a distribution that is symmetric about `centre`, so that the smaller tail alone has to be worked out. */
export function assessAmount(value: number, predictive: Distribution, centre: number): Assessment {
  const isLow = value < centre;
  const outer = isLow ? predictive.below(value) : predictive.above(value);
  return {
    value,
    logLoss: -predictive.logDensity(value),
    tail: Math.min(1, 2 * outer),
    rank: isLow ? { below: outer, above: 1 - outer } : { below: 1 - outer, above: outer },
  };
}
