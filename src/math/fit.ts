import digamma from '@stdlib/math-base-special-digamma';
import { sum } from './sum.js';
import { COUNT_MIN, Histogram } from './histogram.js';
import { logBeta } from './log-beta.js';
import { rootBetween, rootNear } from './root.js';

const KEYS_MIN = 10;
const PARAMETER_MIN = 0.001;
/** A prior may weigh as much as the observations it was fitted from, or this much if they are fewer. */
const WEIGHT_CAP_MIN = 4;
/** What has never been seen is taken to have been seen this often among all the observations. */
const UNSEEN_COUNT = 0.5;
/** The factor between the weights at which the search looks for peaks. */
const SCAN_FACTOR = 4;

/** The best prior of a given weight. */
interface Candidate<Prior> {
  readonly prior: Prior;
  /** Positive where a heavier prior would be likelier. */
  readonly lean: number;
  /** Up to a constant. */
  logLikelihood(): number;
}

/**
 * The alphas that maximise the Dirichlet-multinomial likelihood, or undefined while too few keys have data.
 * `keys` is how many keys have a row's counts. Two columns make a Beta. A row with `places` gives only those columns.
 */
export function fitDirichlet(
  rows: readonly { counts: readonly number[]; keys: number; places?: readonly number[] }[],
): number[] | undefined {
  const used = rows.filter((row) => row.keys > 0 && row.counts.some((count) => count >= COUNT_MIN));
  const keys = used.map((row) => row.keys);
  if (sum(keys) < KEYS_MIN) return undefined;

  const cells: { counts: number[]; keys: number[] }[] = [];
  for (const row of used) {
    row.counts.forEach((count, i) => {
      const column = (cells[row.places?.[i] ?? i] ??= { counts: [], keys: [] });
      column.counts.push(count);
      column.keys.push(row.keys);
    });
  }
  const columns = Array.from(cells, (column) => new Histogram(column?.counts ?? [], column?.keys ?? []));
  const totals = new Histogram(
    used.map((row) => sum(row.counts)),
    keys,
  );
  const seen = columns.map((column) => column.sum((count) => count));
  const observations = sum(used.map((row) => row.keys * sum(row.counts)));
  const cap = Math.max(observations, WEIGHT_CAP_MIN);

  // At a peak, the evidence of every column rises with its alpha as fast as that of the totals does with the weight.
  const alphas = likeliest(2 * PARAMETER_MIN, cap, (weight) => {
    const slope = evidenceSlope(totals, weight);
    const free = columns.map((column, j) =>
      seen[j]! > 0 ? whereSlopeIs(slope, column, (weight * seen[j]!) / observations) : 0,
    );
    const stretch = sum(free) / weight;
    const prior = free.map((alpha) => alpha / stretch);
    return {
      prior,
      lean: Math.log(stretch),
      logLikelihood: () => sum(columns.map((column, j) => evidence(column, prior[j]!))) - evidence(totals, weight),
    };
  });
  return alphas.map((alpha) => Math.max(PARAMETER_MIN, alpha > 0 ? alpha : (UNSEEN_COUNT * sum(alphas)) / cap));
}

/**
 * The Gamma that maximises the Gamma-Poisson likelihood, or undefined while too few keys have data.
 * A row stands for `keys` keys that each counted `total` over `exposure` observations.
 */
export function fitGamma(
  rows: readonly { total: number; exposure: number; keys: number }[],
): { shape: number; rate: number } | undefined {
  const used = rows.filter((row) => row.keys > 0 && row.exposure >= COUNT_MIN);
  const keys = used.map((row) => row.keys);
  if (sum(keys) < KEYS_MIN) return undefined;

  const exposures = used.map((row) => row.exposure);
  const counted = used.map((row) => row.keys * row.total);
  const totals = new Histogram(
    used.map((row) => row.total),
    keys,
  );
  const byKey = new Histogram(exposures, keys);
  const byCount = new Histogram(exposures, counted);
  const observations = sum(used.map((row) => row.keys * row.exposure));
  const cap = Math.max(observations, WEIGHT_CAP_MIN);
  const mean = totals.sum((total) => total) / observations;
  if (mean === 0) return { shape: UNSEEN_COUNT, rate: cap };

  return likeliest(Math.min(PARAMETER_MIN / mean, cap), cap, (rate) => {
    const slope = byKey.sum((exposure) => Math.log1p(exposure / rate));
    const shape = whereSlopeIs(slope, totals, mean * rate);
    const expected = shape * byKey.sum((exposure) => exposure / (rate + exposure));
    return {
      prior: { shape: Math.max(PARAMETER_MIN, shape), rate },
      lean: Math.log(expected / byCount.sum((exposure) => rate / (rate + exposure))),
      logLikelihood: () =>
        evidence(totals, shape) - shape * slope - byCount.sum((exposure) => Math.log1p(rate / exposure)),
    };
  });
}

/** Keys of very unequal size can give the likelihood several peaks, so the whole range of weights is scanned. */
function likeliest<Prior>(lightest: number, cap: number, withWeight: (weight: number) => Candidate<Prior>): Prior {
  const leanAt = (logWeight: number): number => withWeight(Math.exp(logWeight)).lean;
  let best = withWeight(cap);
  function consider(candidate: Candidate<Prior>): void {
    // Where the data say nothing of the spread, the likelihood is flat but for rounding, and the cap stands.
    const toBeat = best.logLikelihood();
    if (candidate.logLikelihood() > toBeat + 1e-9 + 1e-11 * Math.abs(toBeat)) best = candidate;
  }

  let [weight, current] = [cap, best];
  while (weight > lightest) {
    const lighter = Math.max(lightest, weight / SCAN_FACTOR);
    const next = withWeight(lighter);
    if (next.lean > 0 && current.lean <= 0) {
      consider(withWeight(Math.exp(rootBetween(leanAt, Math.log(lighter), next.lean, Math.log(weight), current.lean))));
    }
    [weight, current] = [lighter, next];
  }
  if (current.lean <= 0) consider(current);
  return best.prior;
}

/** The sum of ln Γ(alpha + count) - ln Γ(alpha), up to a constant. */
function evidence(counts: Histogram, alpha: number): number {
  return -counts.sum((count) => logBeta(alpha, count));
}

/** The derivative of `evidence` by alpha. It falls as alpha grows. */
function evidenceSlope(counts: Histogram, alpha: number): number {
  if (alpha < 1000) {
    const base = digamma(alpha);
    // A count far below alpha would be lost in the difference, so it is scaled from one that is not.
    const least = 1e-7 * alpha;
    return counts.sum((count) => (digamma(alpha + Math.max(count, least)) - base) * Math.min(1, count / least));
  }
  // The two digammas would cancel, so their series are subtracted term by term.
  return counts.sum((count) => {
    const gap = count / (alpha * (alpha + count));
    return Math.log1p(count / alpha) + gap * (0.5 + (2 / alpha - gap) / 12);
  });
}

function whereSlopeIs(slope: number, counts: Histogram, guess: number): number {
  return Math.exp(rootNear((logAlpha) => Math.log(evidenceSlope(counts, Math.exp(logAlpha)) / slope), Math.log(guess)));
}
