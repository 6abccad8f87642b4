import { BLANK, type JsonWriter, Template } from '../../bytes/json-writer.js';
import type { Selection } from '../../fields/selection.js';
import { laplaceDistribution } from '../../math/laplace.js';
import { RESPONSE, WEIGHT } from '../../math/regression/cross-products.js';
import { leastAbsolute } from '../../math/regression/least-absolute.js';
import { LeastSquares } from '../../math/regression/least-squares.js';
import { studentReach } from '../../math/student.js';
import { assessAmount } from '../assessment.js';
import type { Estimates } from '../model.js';
import { ApproximateRegression, type Approximation } from './approximate.js';
import { type Example, numberReader } from './examples.js';
import { residualsOf, settledLoss, sizeOf } from './laplace-loss.js';
import { around, type Expectation, finite, isDetermined, spareWeight } from './regression.js';
import { addResidual, type ResidualScale, residualScaleCodec, scaleOf } from './residual-scale.js';
import type { LinearSettings } from './settings.js';
import { resum, type Site, type Sites } from './sites.js';
import { baselines, rowOf, widthOf } from './terms.js';

/** While no more are held, each new one has the fit solved anew. */
const FEW_HELD = 24;
/** So has one with this leverage, since the fit at its features rests on a few examples, and one may be an outlier. */
const HIGH_LEVERAGE = 0.25;
/** Both give way where a solution, which costs rows × coefficients², would take more than this for each event. */
const WORK_PER_EVENT = 100_000;

const RECORD = new Template({
  posterior: {
    family: 'multivariate-t',
    df: BLANK,
    noiseScale: BLANK,
    mean: { intercept: BLANK, coefficients: BLANK },
  },
});
const UNDETERMINED = new Template({ posterior: null });

type Stats = Approximation<ResidualScale>;

/**
 * Least absolute deviations. A site is a made-up value, one sparsity from the fit on the side of the real one, so that
 * least squares on the sites takes Newton steps on the absolute loss (Bickel's one-step estimator, 1975).
 */
export class LaplaceRegression extends ApproximateRegression<ResidualScale> {
  private readonly reach: (df: number) => number;

  constructor(private readonly settings: LinearSettings) {
    super(settings, residualScaleCodec);
    this.reach = studentReach(settings.level);
  }

  estimates(stats: Stats): Estimates {
    const { terms } = stats.sites;
    const latest = stats.sites.held.length > 0 && stats.sites.unrevised > 0 ? this.revised(stats) : stats;
    const { fit, df = 0 } = posteriorOf(latest) ?? {};
    const best = fit ? this.coefficients(terms, fit) : null;
    const uncertainty = this.uncertainty(terms, fit, df > 0 ? latest.own.sparsity : NaN, df > 0 ? this.reach(df) : NaN);
    return { prior: null, mle: best, map: best, mean: null, ...uncertainty };
  }

  protected valueReader(selection: Selection): () => number {
    return numberReader(this.settings.value!, selection);
  }

  protected emptyOwn(): ResidualScale {
    return scaleOf([]);
  }

  protected approximate({ sites, own }: Stats, site: Site): number {
    const { row, weight } = site;
    const fit = fitOf(sites);
    site.precision = 1;
    site.pull = row[RESPONSE]!;
    const [fitted, leverage] = [fit.fitted(row), fit.leverage(row)];
    if (!fit.determines(row) || !Number.isFinite(fitted + leverage)) return Infinity;
    const residual = row[RESPONSE]! - fitted;
    // The fit then stops at the real value if it gets there.
    const reach = Math.min(own.sparsity, Math.abs(residual) / (weight * leverage)) * (1 + weight * leverage);
    site.pull = fitted + Math.sign(residual) * (reach || 0);
    addResidual(own, sizeOf(residual, row) / Math.sqrt(1 + leverage), sites.weight);
    return weight * leverage;
  }

  protected isUrgent({ held, unrevised, terms }: Sites, leverage: number): boolean {
    const isAffordable = held.length * terms.length * terms.length <= unrevised * WORK_PER_EVENT;
    return isAffordable && (held.length <= FEW_HELD || leverage > HIGH_LEVERAGE);
  }

  /** Minimises the held examples' absolute loss, plus the settled sites' quadratic, as a change to the present fit. */
  protected revise(stats: Stats): number[] {
    const { held } = stats.sites;
    const fit = fitOf(stats.sites);
    const whitened = held.map(({ row }) => fit.whiten(row));
    const fitted = held.map(({ row }) => fit.fitted(row));
    const { residuals, tolerance } = residualsOf(held, fitted);
    const values = residuals.map((residual, i) => held[i]!.weight * residual);
    const isWhole = stats.sites.settled[WEIGHT] === 0;
    const sparsity = stats.own.sparsity || tolerance || 1e-100;
    const settled = settledLoss(held, whitened, fitted, isWhole ? 0 : 1 / sparsity);
    const rows = whitened.map((row, i) => row.map((x) => held[i]!.weight * x));
    const { fitted: moves, signs } = leastAbsolute({ rows, values, tolerance, ...settled });

    if (isWhole) {
      const sizes = held.map(({ row, weight }, i) => sizeOf(residuals[i]! - moves[i]! / weight, row, 100 * tolerance));
      // The fit passes through as many examples as it has coefficients.
      stats.own = scaleOf(sizes.sort((a, b) => a - b).slice(fit.rank));
    }
    held.forEach((site, i) => {
      const pull = fitted[i]! + moves[i]! / site.weight + signs[i]! * (isWhole ? stats.own.sparsity : sparsity);
      if (Number.isFinite(pull)) site.pull = pull;
    });
    return whitened.map((row, i) => held[i]!.weight * row.reduce((total, x) => total + x * x, 0));
  }

  protected writePosterior(stats: Stats, json: JsonWriter): void {
    const posterior = posteriorOf(stats);
    if (!posterior) return void json.begin(UNDETERMINED);
    json.begin(RECORD).number(posterior.df).number(posterior.noise);
    this.writeCoefficients(stats.sites.terms, posterior.fit, json);
  }

  protected expect(stats: Stats, example: Example): Expectation | undefined {
    const posterior = posteriorOf(stats);
    const { row, unknown } = rowOf(stats.sites.terms, example);
    if (unknown.length > 0 || !posterior?.fit.determines(row)) return undefined;
    const { fit, noise } = posterior;
    const { sparsity, count } = stats.own;
    const loc = fit.fitted(row);
    if (!Number.isFinite(loc)) return undefined;
    // It has the variance of the noise and of the fit together, and is wider while few residuals are behind the scale.
    const scale = Math.hypot(noise, sparsity * Math.sqrt(fit.leverage(row) / 2)) * (1 + 2 / count);
    const interval = around(loc, -scale * Math.log1p(-this.settings.level));
    return {
      predictive: () => ({ family: 'laplace', loc, scale: finite(scale), interval }),
      assess: (value) => (interval ? assessAmount(value, laplaceDistribution(loc, scale), loc) : undefined),
    };
  }

  private revised(stats: Stats): Stats {
    const copy = structuredClone(stats);
    this.revise(copy);
    resum(copy.sites);
    return copy;
  }
}

function fitOf({ terms, sums }: Sites): LeastSquares {
  return new LeastSquares(sums.slice(), widthOf(terms), baselines(terms));
}

/** The noise is NaN until the residuals have a size. */
function posteriorOf({ sites, own }: Stats): { fit: LeastSquares; df: number; noise: number } | undefined {
  const fit = fitOf(sites);
  if (!isDetermined(fit, sites.terms, sites.weight)) return undefined;
  const spare = spareWeight(sites.weight, fit.rank);
  // The sparsity rests on the smallest quarter of the residuals.
  const df = Math.min(spare, 1 + spare / 4);
  return { fit, df, noise: df > 0 && own.noise > 0 ? own.noise : NaN };
}
