import { BLANK, type JsonWriter, Template } from '../../bytes/json-writer.js';
import type { Selection } from '../../fields/selection.js';
import { studentDistribution } from '../../math/continuous.js';
import {
  addProducts,
  cell,
  FIRST_TERM,
  INTERCEPT,
  RESPONSE,
  WEIGHT,
  withPlace,
} from '../../math/regression/cross-products.js';
import { LeastSquares } from '../../math/regression/least-squares.js';
import { addWide, divideWide, subtractProduct, type Wide } from '../../math/regression/wide.js';
import { studentReach } from '../../math/student.js';
import { assessAmount } from '../assessment.js';
import { type Assessment, type Codec, type Estimates, numbersCodec, type PlainModel } from '../model.js';
import type { Summation } from '../weighted/summation.js';
import { type Example, numberReader } from './examples.js';
import { around, type Expectation, finite, isDetermined, Regression, spareWeight } from './regression.js';
import type { LinearSettings } from './settings.js';
import { type CrossProducts, noProducts, productSummation } from './summation.js';
import { admit, baselines, rowOf, termsCodec, widthOf } from './terms.js';

interface Posterior {
  fit: LeastSquares;
  df: number;
  /** NaN until some residual is not 0. */
  noiseSd: number;
}

const RECORD = new Template({
  posterior: { family: 'multivariate-t', df: BLANK, noiseSd: BLANK, mean: { intercept: BLANK, coefficients: BLANK } },
});
const UNDETERMINED = new Template({ posterior: null });

/** Linear regression under the reference prior 1 / variance, or a ridge (Gelman et al., "Bayesian Data Analysis", ch. 14). */
export class GaussianRegression extends Regression<CrossProducts> implements PlainModel<Example, CrossProducts> {
  readonly statsCodec: Codec<CrossProducts> = {
    write({ terms, sums }, out) {
      termsCodec.write(terms, out);
      numbersCodec.write(sums, out);
    },
    read: (from) => ({ terms: termsCodec.read(from), sums: numbersCodec.read(from) }),
  };
  readonly summation: Summation<Example, CrossProducts> = productSummation(this.names);
  readonly keepsDecoded = true;
  private readonly reach: (df: number) => number;

  constructor(private readonly settings: LinearSettings) {
    super(settings.features);
    this.reach = studentReach(settings.level);
  }

  empty(): CrossProducts {
    return noProducts();
  }

  observe(stats: CrossProducts, example: Example): void {
    const row = admit(stats.terms, example, this.names, (place) => {
      stats.sums = withPlace(stats.sums, widthOf(stats.terms), place, () => [0, 0]);
    });
    addProducts(stats.sums, row, 1, RESPONSE);
  }

  assess(stats: CrossProducts, example: Example): Assessment | undefined {
    return this.expect(stats, example)?.assess(example.value);
  }

  count({ sums }: CrossProducts): number {
    return sums[WEIGHT]!;
  }

  predict(stats: CrossProducts, json: JsonWriter): void {
    const posterior = this.posterior(stats, this.settings.prior?.kappa);
    if (!posterior) return void json.begin(UNDETERMINED);
    this.writeCoefficients(
      stats.terms,
      posterior.fit,
      json.begin(RECORD).number(posterior.df).number(posterior.noiseSd),
    );
  }

  estimates(stats: CrossProducts): Estimates {
    const { terms } = stats;
    const { prior = null } = this.settings;
    const flat = this.posterior(stats, undefined);
    const { fit, df = 0, noiseSd = NaN } = (prior ? this.posterior(stats, prior.kappa) : flat) ?? {};
    return {
      prior,
      mle: flat ? this.coefficients(terms, flat.fit) : null,
      map: fit ? this.coefficients(terms, fit) : null,
      mean: null,
      ...this.uncertainty(terms, fit, noiseSd, df > 0 ? this.reach(df) : NaN),
    };
  }

  protected valueReader(selection: Selection): () => number {
    return numberReader(this.settings.value!, selection);
  }

  protected expect(stats: CrossProducts, example: Example): Expectation | undefined {
    const kappa = this.settings.prior?.kappa;
    const posterior = this.posterior(stats, kappa);
    const { row, unknown } = rowOf(stats.terms, example);
    // A prior says how far a new category may lie from the rest. Nothing says that of a feature's first number.
    if (!posterior?.fit.determines(row) || unknown.some(({ category }) => !category || !kappa)) return undefined;
    const { fit, df, noiseSd } = posterior;
    const loc = fit.fitted(row);
    const scale = noiseSd * Math.sqrt(1 + fit.leverage(row) + (kappa ? unknown.length / kappa : 0));
    if (!Number.isFinite(loc)) return undefined;
    const isSpread = Number.isFinite(scale);
    return {
      predictive: () => ({
        family: 'student-t',
        df,
        loc,
        scale: finite(scale),
        interval: isSpread ? around(loc, scale * this.reach(df)) : null,
      }),
      assess: (value) => (isSpread ? assessAmount(value, studentDistribution(df, loc, scale), loc) : undefined),
    };
  }

  private posterior(stats: CrossProducts, kappa: number | undefined): Posterior | undefined {
    const { terms, sums } = stats;
    const weight = this.count(stats);
    if (!(weight > 0)) return undefined;
    const fit = kappa
      ? new LeastSquares(withRidge(stats, kappa), widthOf(terms))
      : new LeastSquares(sums.slice(), widthOf(terms), baselines(terms));
    if (!kappa && !isDetermined(fit, terms, weight)) return undefined;
    const df = spareWeight(weight, kappa ? 1 : fit.rank);
    return { fit, df, noiseSd: df > 0 && fit.squares > 0 ? Math.sqrt(fit.squares / df) : NaN };
  }
}

/** A number's ridge goes as its variance, so that its units do not matter. */
function withRidge({ terms, sums }: CrossProducts, kappa: number): Wide {
  const ridged = sums.slice();
  terms.forEach(({ category }, at) => {
    const place = FIRST_TERM + at;
    addWide(ridged, cell(place, place), category ? kappa : kappa * varianceAt(sums, place), 0);
  });
  return ridged;
}

function varianceAt(sums: Wide, place: number): number {
  const total = cell(place, INTERCEPT);
  const [mean, weight, squares] = [0, 2, 4];
  const parts = [total, WEIGHT, cell(place, place)].flatMap((at) => [sums[at]!, sums[at + 1]!]);
  divideWide(parts, mean, weight);
  subtractProduct(parts, squares, parts, mean, sums, total);
  return Math.max(0, parts[squares]! / parts[weight]!);
}
