import { sumError } from './exact-sum.js';

/** A running count, mean and sum of squared deviations. */
export interface Moments {
  count: number;
  mean: number;
  /** What rounding has left out of `mean`. Without it, a mean of 1e12 stops moving once the steps fall below 1e-4. */
  meanRemainder: number;
  squares: number;
}

export function noMoments(): Moments {
  return { count: 0, mean: 0, meanRemainder: 0, squares: 0 };
}

/** Welford (1962). A raw sum of squares cancels to noise when the mean dwarfs the spread. */
export function addToMoments(moments: Moments, value: number): void {
  const count = ++moments.count;
  const deviation = value - moments.mean - moments.meanRemainder;
  const step = deviation / count + moments.meanRemainder;
  const mean = moments.mean + step;
  moments.meanRemainder = sumError(moments.mean, step, mean);
  moments.mean = mean;
  moments.squares += (deviation * deviation * (count - 1)) / count;
}
