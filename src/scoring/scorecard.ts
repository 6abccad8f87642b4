import { isDeepStrictEqual } from 'node:util';
import { sum } from '../math/sum.js';
import type { Assessment } from '../models/model.js';
import { Ranks, type RankScores } from './ranks.js';
import { Reliability, type ReliabilityBin } from './reliability.js';

interface Losses {
  n: number;
  /** The mean, in nats. */
  logLoss: number | null;
  /** The mean for one trial. Only for outcomes from a set. */
  brier?: number;
}

export interface Score extends Losses, Partial<RankScores> {
  model: string;
  /** Observations that came while their key had no predictive for them. */
  unscored: number;
  /** The nats that the model saves on an observation, against the pooled one. */
  skill: number | null;
  /** The share of the pooled Brier score that it saves. */
  brierSkill?: number;
  /** The model with all keys as one, on the observations that both scored. */
  pooled: Losses;
  reliability?: ReliabilityBin[];
}

/** Sums up one model's assessments, and those of its pooled shadow. */
export class Scorecard {
  private unscored = 0;
  private readonly all = new LossTally();
  private readonly paired = { own: new LossTally(), pooled: new LossTally() };
  private readonly reliability = new Reliability();
  private readonly ranks = new Ranks();
  /** Those of the current event, which the shadow is yet to assess. */
  private readonly waiting: (Assessment | null)[] = [];

  constructor(
    private readonly model: string,
    private readonly observationsPerEvent: number,
  ) {}

  add(assessment: Assessment | null): void {
    if (this.waiting.push(assessment) > this.observationsPerEvent) this.waiting.shift();
    if (!assessment) return void this.unscored++;
    this.all.add(assessment);
    if (assessment.rank) this.ranks.add(assessment.rank);
    forEachForecast(assessment, (chance, came, trials) => this.reliability.add(chance, came, trials));
  }

  /** The shadow follows the model through each event. It may take one that the model rejects, for want of a key. */
  addPooled(pooled: Assessment | null): void {
    const match = this.waiting.findIndex((own) => !own || !pooled || isDeepStrictEqual(own.value, pooled.value));
    const own = this.waiting.splice(0, match + 1).pop();
    if (!own || !pooled) return;
    this.paired.own.add(own);
    this.paired.pooled.add(pooled);
  }

  score(): Score {
    const all = this.all.losses();
    const [own, pooled] = [this.paired.own.losses(), this.paired.pooled.losses()];
    return {
      model: this.model,
      ...all,
      unscored: this.unscored,
      skill: pooled.n > 0 ? pooled.logLoss! - own.logLoss! : null,
      ...(pooled.brier ? { brierSkill: 1 - own.brier! / pooled.brier } : {}),
      pooled,
      ...(all.brier === undefined ? {} : { reliability: this.reliability.bins() }),
      ...(this.ranks.n > 0 ? this.ranks.scores() : {}),
    };
  }
}

class LossTally {
  private n = 0;
  private logLoss = 0;
  private trials = 0;
  private squaredError = 0;

  add(assessment: Assessment): void {
    this.n++;
    this.logLoss += assessment.logLoss;
    this.trials += forEachForecast(assessment, (chance, came, trials) => {
      this.squaredError += came * (1 - chance) ** 2 + (trials - came) * chance ** 2;
    });
  }

  losses(): Losses {
    const { n, trials } = this;
    return {
      n,
      logLoss: n > 0 ? this.logLoss / n : null,
      ...(trials > 0 ? { brier: this.squaredError / trials } : {}),
    };
  }
}

/** Each category's chance is a forecast. A rate makes only one, as its failures say nothing more. Gives the trials. */
function forEachForecast(
  { outcomes, value }: Assessment,
  visit: (chance: number, came: number, trials: number) => void,
): number {
  if (!outcomes) return 0;
  const { chances, counts } = outcomes;
  const trials = sum(counts);
  const forecasts = typeof value === 'string' ? chances.length : 1;
  for (let i = 0; i < forecasts; i++) visit(chances[i]!, counts[i]!, trials);
  return trials;
}
