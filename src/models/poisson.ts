import { z } from 'zod';
import { BLANK, type JsonWriter, Template } from '../bytes/json-writer.js';
import type { Selection } from '../fields/selection.js';
import { fieldSetting } from '../fields/settings.js';
import { negativeBinomialInterval, negativeBinomialOdds } from '../math/counts.js';
import { fitGamma } from '../math/fit.js';
import { gammaInterval } from '../math/gamma.js';
import type { Interval } from '../math/interval.js';
import { assessCount } from './assessment.js';
import { readCount } from './values.js';
import {
  type Assessment,
  type Codec,
  type Estimates,
  type FitRow,
  type ModelContext,
  type ModelType,
  numberCodec,
  type PlainModel,
} from './model.js';
import { checkObservers, needsValue, observeSetting } from './observe.js';
import { commonSettings, orFit, priorInForce, pseudoCount, smallPseudoCount } from './settings.js';
import { pairOfCounts } from './weighted/summation.js';

const COUNT_MAX = Number.MAX_SAFE_INTEGER;

const value = fieldSetting.optional().describe('The field that holds the count, a whole number from 0.');

const settings = z
  .strictObject({
    type: z.literal('poisson'),
    ...commonSettings,
    value,
    observe: observeSetting({ value }),
    prior: orFit(
      z.strictObject({
        shape: pseudoCount.describe('The total count assumed before any event.'),
        rate: smallPseudoCount.describe('How many observations that total came from.'),
      }),
      '{ shape: 1, rate: 1 }',
    )
      .optional()
      .describe(
        "A Gamma distribution, or `fit` to learn one from all keys. The default is Jeffreys' prior, which assumes no scale.",
      ),
  })
  .check(needsValue('Name the field that holds the count.'))
  .superRefine((given, context) => checkObservers(given, context))
  .describe('A count: how many times something happens in each observation.');
type Settings = z.output<typeof settings>;

interface Gamma {
  shape: number;
  rate: number;
}

const JEFFREYS: Gamma = { shape: 0.5, rate: 0 };

interface Totals {
  /** The observations. */
  exposure: number;
  total: number;
}

const totalsCodec: Codec<Totals> = {
  write: ({ exposure, total }, out) => out.number(exposure).number(total),
  read: (from) => ({ exposure: from.number(), total: from.number() }),
};

const summation = pairOfCounts<number, Totals>({
  size: () => 1,
  first: () => 1,
  second: (count) => count,
  stats: (exposure, total) => ({ exposure, total }),
});

const IMPROPER = new Template({ posterior: null, predictive: null });
const RECORD = new Template({
  posterior: { family: 'gamma', shape: BLANK, rate: BLANK, interval: [BLANK, BLANK] },
  predictive: { family: 'negative-binomial', mean: BLANK, interval: [BLANK, BLANK] },
});

function fit(rows: FitRow<Totals>[]): Gamma | undefined {
  return fitGamma(rows.map(({ stats, keys }) => ({ ...stats, keys })));
}

class PoissonModel implements PlainModel<number, Totals> {
  readonly observationCodec = numberCodec;
  readonly statsCodec = totalsCodec;
  readonly summation = summation;
  readonly fit: typeof fit | undefined;
  private readonly prior: Gamma;
  private readonly rateInterval: (shape: number) => Interval;
  private readonly nextInterval: (shape: number, rate: number) => Interval;

  constructor(
    private readonly settings: Settings,
    context: ModelContext,
  ) {
    this.prior = priorInForce(settings.prior, context, JEFFREYS);
    this.fit = settings.prior === 'fit' ? fit : undefined;
    this.rateInterval = gammaInterval(settings.level);
    this.nextInterval = negativeBinomialInterval(settings.level);
  }

  reader(selection: Selection): () => number {
    const field = selection.numberField(this.settings.value!);
    return () => readCount(field, COUNT_MAX);
  }

  empty(): Totals {
    return { exposure: 0, total: 0 };
  }

  observe(stats: Totals, count: number): void {
    stats.exposure++;
    stats.total += count;
  }

  assess(stats: Totals, count: number): Assessment | undefined {
    const posterior = this.posterior(stats);
    return posterior && assessCount(count, negativeBinomialOdds(count, posterior.shape, posterior.rate));
  }

  count({ exposure }: Totals): number {
    return exposure;
  }

  predict(stats: Totals, json: JsonWriter): void {
    const posterior = this.posterior(stats);
    json.begin(posterior ? RECORD : IMPROPER);
    if (!posterior) return;
    const { shape, rate } = posterior;
    const { low, high } = this.rateInterval(shape);
    const next = this.nextInterval(shape, rate);
    json
      .number(shape)
      .number(rate)
      .interval(low / rate, high / rate);
    json
      .number(shape / rate)
      .number(next.low)
      .number(next.high);
  }

  estimates(stats: Totals): Estimates {
    const posterior = this.posterior(stats);
    return {
      prior: this.prior === JEFFREYS ? null : this.prior,
      mle: stats.exposure > 0 ? stats.total / stats.exposure : null,
      map: posterior ? Math.max(0, posterior.shape - 1) / posterior.rate : null,
      mean: posterior ? posterior.shape / posterior.rate : null,
    };
  }

  /** Jeffreys' prior needs one observation's weight: with less, its half a count would drive the mean up without bound. */
  private posterior({ exposure, total }: Totals): Gamma | undefined {
    const { prior } = this;
    if (prior === JEFFREYS && exposure < 1) return undefined;
    return { shape: prior.shape + total, rate: prior.rate + exposure };
  }
}

export const poisson: ModelType<typeof settings> = {
  settings,
  adjustable: [],
  create: (given, context) => new PoissonModel(given, context),
};
