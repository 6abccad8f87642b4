import { gammaInterval } from './gamma.js';
import { IncompleteBeta, logistic } from './incomplete-beta.js';
import type { Interval } from './interval.js';
import { memoOfCounts } from './memo.js';
import { normalReach } from './normal.js';

/** Enough for eight digits, and a step fewer than all of them take. */
const LAST_STEP_MAX = 3e-3;

/**
 * For a level, the central interval of Beta(alpha, beta), each end within 3e-5 of the width.
 * Solving for the ends takes ten times as long as an expansion, so it is left for where both parameters are small.
 */
export function betaInterval(level: number): (alpha: number, beta: number) => Interval {
  const tail = (1 - level) / 2;
  const z = normalReach(level);
  // A low level makes a narrow interval, beside which the same error is larger, so the expansions start later.
  const caution = Math.max(1, 1.5 / z) ** 0.4;
  const largeFrom = caution * (20 + 5 * z * z);
  const lopsidedFromRatio = caution * 5;

  const solved = memoOfCounts((alpha, beta) => {
    const shares = new IncompleteBeta(alpha, beta);
    return {
      low: logistic(shares.logOddsQuantile(tail, LAST_STEP_MAX)),
      high: logistic(shares.logOddsQuantile(1 - tail, LAST_STEP_MAX)),
    };
  });
  const gamma = gammaInterval(level);

  return (alpha, beta) => {
    const small = Math.min(alpha, beta);
    const large = Math.max(alpha, beta);
    if (small >= largeFrom) return bothLarge(alpha, beta, z);
    if (large < lopsidedFromRatio * small + largeFrom) return solved(alpha, beta);
    const { low, high } = gamma(small);
    return alpha < beta
      ? { low: -Math.expm1(-lopsided(small, large, low)), high: -Math.expm1(-lopsided(small, large, high)) }
      : { low: Math.exp(-lopsided(small, large, high)), high: Math.exp(-lopsided(small, large, low)) };
  };
}

/**
 * The log-odds are close to normal. This is the Cornish-Fisher expansion of their quantile to the fifth cumulant
 * (Abramowitz and Stegun, 26.2.49), the cumulants being polygammas, here as series in 1 / (parameter - 1/2).
 */
function bothLarge(alpha: number, beta: number, z: number): Interval {
  const a = 1 / (alpha - 0.5);
  const b = 1 / (beta - 0.5);
  const aa = a * a;
  const bb = b * b;
  const cubes = aa * a + bb * b;
  const variance = a + b - cubes / 12;
  const sd = Math.sqrt(variance);
  const third = (bb - aa + (aa * aa - bb * bb) / 4) / (variance * sd);
  const fourth = (2 * cubes) / (variance * variance);
  const fifth = (6 * (bb * bb - aa * aa)) / (variance * variance * sd);

  // Terms that are odd in z set the reach, and those that are even shift both ends alike.
  const zz = z * z;
  const reach = sd * z * (1 + (fourth * (zz - 3)) / 24 - (third * third * (2 * zz - 5)) / 36);
  const skew =
    (third * (zz - 1)) / 6 +
    (fifth * ((zz - 6) * zz + 3)) / 120 -
    (third * fourth * ((zz - 5) * zz + 2)) / 24 +
    (third * third * third * ((12 * zz - 53) * zz + 17)) / 324;
  const shift = (aa - bb) / 24 + sd * skew;
  return { low: b / (b + a * Math.exp(reach - shift)), high: b / (b + a * Math.exp(-reach - shift)) };
}

/** A quantile of -ln(1 - X) for X ~ Beta(small, large), from the same quantile of Gamma(small) and one correction. */
function lopsided(small: number, large: number, gammaQuantile: number): number {
  const n = large + (small - 1) / 2;
  return (gammaQuantile / n) * (1 + ((small - 1) * (small + 1 + gammaQuantile)) / (24 * n * n));
}
