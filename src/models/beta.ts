import { z } from 'zod';
import { BLANK, type JsonWriter, Template } from '../bytes/json-writer.js';
import { conditionReader } from '../fields/condition.js';
import { LIMITS } from '../fields/limits.js';
import type { Selection } from '../fields/selection.js';
import {
  type ConditionSetting,
  conditionSetting,
  type FieldSetting,
  fieldSetting,
  isCondition,
  isExpression,
} from '../fields/settings.js';
import { betaInterval } from '../math/beta.js';
import { betaBinomialOdds } from '../math/counts.js';
import { dirichletMode } from '../math/dirichlet.js';
import { fitDirichlet } from '../math/fit.js';
import type { Interval } from '../math/interval.js';
import { assessCount, assessOutcome } from './assessment.js';
import { readCount } from './values.js';
import type { Assessment, Codec, Estimates, FitRow, ModelContext, ModelType, PlainModel } from './model.js';
import { checkObservers, needsValue, observersOf, observeSetting } from './observe.js';
import { commonSettings, orFit, priorInForce, pseudoCount } from './settings.js';
import { pairOfCounts } from './weighted/summation.js';

interface Beta {
  alpha: number;
  beta: number;
}

const UNIFORM: Beta = { alpha: 1, beta: 1 };

const valueAdvice = 'Name a field, or write a condition such as { outcome: walk }.';

const reading = {
  value: z
    .union([fieldSetting, conditionSetting], { error: valueAdvice })
    .optional()
    .describe('A boolean field or a condition that marks a success. With `trials`, the field that counts successes.'),
  trials: fieldSetting.optional().describe('For events that sum up several tries, the field that counts them.'),
};

const settings = z
  .strictObject({
    type: z.literal('beta'),
    ...commonSettings,
    ...reading,
    observe: observeSetting(reading),
    prior: orFit(
      z.strictObject({
        alpha: pseudoCount.describe('Successes assumed before any event.'),
        beta: pseudoCount.describe('Failures assumed before any event.'),
      }),
      '{ alpha: 1, beta: 1 }',
    )
      .default(UNIFORM)
      .describe('A Beta distribution, or `fit` to learn one from all keys.'),
  })
  .check(needsValue(valueAdvice))
  .superRefine((given, context) =>
    checkObservers(given, context, ({ trials, value }) =>
      trials === undefined || isField(value!) ? undefined : 'With trials, name the field that counts the successes.',
    ),
  )
  .describe('A rate: how often something succeeds.');
type Settings = z.output<typeof settings>;

function isField(value: FieldSetting | ConditionSetting): value is FieldSetting {
  return typeof value === 'string' || isExpression(value);
}

/** One observation, or the sum of them. */
interface Tally {
  successes: number;
  failures: number;
}

const SUCCESS: Tally = { successes: 1, failures: 0 };
const FAILURE: Tally = { successes: 0, failures: 1 };

const tallyCodec: Codec<Tally> = {
  write: ({ successes, failures }, out) => out.number(successes).number(failures),
  read: (from) => ({ successes: from.number(), failures: from.number() }),
};

const summation = pairOfCounts<Tally, Tally>({
  size: ({ successes, failures }) => successes + failures,
  first: ({ successes }) => successes,
  second: ({ failures }) => failures,
  stats: (successes, failures) => ({ successes, failures }),
});

const RECORD = new Template({
  posterior: { family: 'beta', alpha: BLANK, beta: BLANK, interval: [BLANK, BLANK] },
  predictive: { family: 'bernoulli', p: BLANK },
});

function fit(rows: FitRow<Tally>[]): Beta | undefined {
  const alphas = fitDirichlet(rows.map(({ stats, keys }) => ({ counts: [stats.successes, stats.failures], keys })));
  return alphas && { alpha: alphas[0]!, beta: alphas[1]! };
}

class BetaModel implements PlainModel<Tally, Tally> {
  readonly observationCodec = tallyCodec;
  readonly statsCodec = tallyCodec;
  readonly summation = summation;
  readonly fit: typeof fit | undefined;
  private readonly prior: Beta;
  private readonly hasTrials: boolean;
  private readonly interval: (alpha: number, beta: number) => Interval;

  constructor(
    private readonly settings: Settings,
    context: ModelContext,
  ) {
    this.prior = priorInForce(settings.prior, context, UNIFORM);
    this.fit = settings.prior === 'fit' ? fit : undefined;
    this.hasTrials = observersOf(settings).some(({ trials }) => trials !== undefined);
    this.interval = betaInterval(settings.level);
  }

  reader(selection: Selection): () => Tally {
    const { trials } = this.settings;
    const value = this.settings.value!;
    if (trials === undefined && isCondition(value)) {
      const holds = conditionReader(value, selection);
      return () => (holds() ? SUCCESS : FAILURE);
    }
    if (trials === undefined) {
      const flag = selection.field(value as FieldSetting);
      return () => (flag.boolean() ? SUCCESS : FAILURE);
    }
    const successesField = selection.numberField(value as FieldSetting);
    const trialsField = selection.numberField(trials);
    return () => {
      const tries = readCount(trialsField, LIMITS.trials);
      const successes = readCount(successesField, tries);
      return { successes, failures: tries - successes };
    };
  }

  empty(): Tally {
    return { successes: 0, failures: 0 };
  }

  observe(stats: Tally, { successes, failures }: Tally): void {
    stats.successes += successes;
    stats.failures += failures;
  }

  assess(stats: Tally, { successes, failures }: Tally): Assessment | undefined {
    const { alpha, beta } = this.posterior(stats);
    if (!this.hasTrials) return assessOutcome(successes > 0, [alpha, beta], failures);
    if (successes + failures === 0) return undefined;
    const assessment = assessCount(successes, betaBinomialOdds(successes, successes + failures, alpha, beta));
    assessment.outcomes = { chances: [alpha / (alpha + beta), beta / (alpha + beta)], counts: [successes, failures] };
    return assessment;
  }

  count({ successes, failures }: Tally): number {
    return successes + failures;
  }

  predict(stats: Tally, json: JsonWriter): void {
    const { alpha, beta } = this.posterior(stats);
    const { low, high } = this.interval(alpha, beta);
    json
      .begin(RECORD)
      .number(alpha)
      .number(beta)
      .interval(low, high)
      .probability(alpha / (alpha + beta));
  }

  estimates(stats: Tally): Estimates {
    const { alpha, beta } = this.posterior(stats);
    const n = this.count(stats);
    return {
      prior: this.prior,
      mle: n > 0 ? stats.successes / n : null,
      map: dirichletMode([alpha, beta])?.[0] ?? null,
      mean: alpha / (alpha + beta),
    };
  }

  private posterior({ successes, failures }: Tally): Beta {
    const { prior } = this;
    return { alpha: prior.alpha + successes, beta: prior.beta + failures };
  }
}

export const beta: ModelType<typeof settings> = {
  settings,
  adjustable: [],
  create: (given, context) => new BetaModel(given, context),
};
