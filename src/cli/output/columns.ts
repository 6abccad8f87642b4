import { meanInterval } from '../../questions/mean-interval.js';
import { glance, isExperiment } from './experiment/figures.js';
import { type Interval, nextValue, onScale, range } from './intervals.js';
import { brief } from './members.js';
import type { Column } from './table.js';
import { minuteOf, shortText, withCommas } from './text.js';

const LIKELIEST_SHOWN = 3;
/** What every record may hold, and so says nothing of what its model has learned. */
const COMMON = new Set('model key label generation seq time n weight observed prior mle map mean'.split(' '));

/** What a table can show of a prediction or a snapshot. Which parts are there depends on the model. */
export interface Shown {
  model: string;
  key: string;
  label?: string | null;
  seq: number;
  time: number | null;
  n: number;
  /** With a half-life, what is left of `n`. */
  weight?: number;
  mle?: unknown;
  mean?: number | null;
  meanInterval?: Interval | null;
  posterior?: { interval?: Interval; p?: unknown; mean?: unknown } | null;
  predictive?: { p?: number | Record<string, number>; interval?: Interval } | null;
}

const key: Column<Shown> = { title: 'key', align: 'left', cell: (row) => shortText(row.key) };
const n: Column<Shown> = { title: 'n', align: 'right', cell: (row) => withCommas(row.n) };

export const SNAPSHOT_COLUMNS: Column<Shown>[] = [
  key,
  { title: 'label', align: 'left', cell: ({ label }) => (label ? shortText(label) : undefined) },
  n,
  { title: 'weight', align: 'right', cell: ({ weight }) => weight?.toFixed(1) },
  { title: 'observed', align: 'right', cell: (row) => onScale(plainAverage(row.mle), meanInterval(row)) },
  { title: 'estimate', align: 'right', cell: (row) => onScale(row.mean, meanInterval(row)) },
  { title: 'interval', align: 'right', cell: (row) => range(meanInterval(row)) },
  { title: 'next value', align: 'right', cell: ({ predictive }) => nextValue(predictive?.interval) },
  { title: 'likeliest next', align: 'left', cell: ({ predictive }) => likeliest(predictive?.p) },
  { title: 'likeliest hypothesis', align: 'left', cell: ({ posterior }) => likeliest(posterior?.p) },
  { title: 'learned', align: 'left', cell: (row) => (hasLayout(row) ? undefined : learned(row)) },
];

export const UPDATE_COLUMNS: Column<Shown>[] = [
  { title: 'time', align: 'left', cell: ({ time }) => (time === null ? undefined : minuteOf(time)) },
  { title: 'model', align: 'left', cell: ({ model }) => shortText(model) },
  key,
  n,
  { title: 'prediction', align: 'left', cell: prediction },
];

/** Whether the predictive is one that the columns know, or is to become one. */
function hasLayout({ predictive }: Shown): boolean {
  return predictive === null || typeof predictive?.p === 'number' || isShares(predictive?.p) || !!predictive?.interval;
}

/** For any other model: the posterior's mean, or else the members that are its own and are plain values or lists of them. */
function learned(row: Shown): string {
  if (row.posterior === null) return 'none yet';
  if (row.posterior?.mean) return brief(withCoefficients(row.posterior.mean));
  const own = [row, row.posterior ?? {}, row.predictive ?? {}].flatMap((holder) => Object.entries(holder));
  const isPlain = (value: unknown): boolean => [value].flat().some((item) => typeof item !== 'object');
  return brief(Object.fromEntries(own.filter(([name, value]) => !COMMON.has(name) && isPlain(value))));
}

/** A regression's coefficients go beside its intercept, under their own names. */
function withCoefficients(mean: unknown): unknown {
  const { intercept, coefficients } = mean as { intercept?: number; coefficients?: object };
  return coefficients ? { intercept, ...coefficients } : mean;
}

export function isShares(p: unknown): p is Record<string, number> {
  return typeof p === 'object' && p !== null && Object.values(p).every((share) => typeof share === 'number');
}

function prediction(row: Shown): string {
  if (isExperiment(row)) return glance(row);
  const { posterior, predictive } = row;
  if (!hasLayout(row)) return learned(row);
  if (!predictive) return 'none yet';
  if (typeof predictive.p === 'object') return likeliest(predictive.p) ?? '';
  if (predictive.p === undefined) return `next value ${nextValue(predictive.interval) ?? 'unknown'}`;
  const chance = `chance ${onScale(predictive.p, posterior?.interval)}`;
  return posterior?.interval ? `${chance} (${range(posterior.interval)})` : chance;
}

/** A category may be called "mean" too, but then has no variance beside it. */
function plainAverage(mle: unknown): unknown {
  return typeof mle === 'object' && mle !== null && 'mean' in mle && 'variance' in mle ? mle.mean : mle;
}

function likeliest(shares: unknown): string | undefined {
  if (!isShares(shares)) return undefined;
  return Object.entries(shares)
    .sort(([, a], [, b]) => b - a)
    .slice(0, LIKELIEST_SHOWN)
    .map(([name, p]) => `${shortText(name)} ${(100 * p).toFixed(p < 0.01 ? 1 : 0)}%`)
    .join(', ');
}
