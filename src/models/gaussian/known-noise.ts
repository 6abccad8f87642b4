import { BLANK, type JsonWriter, Template } from '../../bytes/json-writer.js';
import { blend } from '../../math/blend.js';
import { normalDistribution } from '../../math/continuous.js';
import type { Moments } from '../../math/moments.js';
import { normalReach } from '../../math/normal.js';
import type { Assessment, Estimates } from '../model.js';
import { IMPROPER, RunningGaussian, STATS } from './running.js';
import type { Settings } from './settings.js';

interface Normal {
  mean: number;
  sd: number;
}

const FLAT: Normal = { mean: 0, sd: Infinity };

const normal = { mean: BLANK, sd: BLANK, interval: [BLANK, BLANK] };

/** Learns a mean from values whose spread is known. */
export class KnownNoiseGaussian extends RunningGaussian {
  private readonly prior: Normal;
  private readonly reach: number;
  private readonly record: Template;

  constructor(
    settings: Settings,
    private readonly noiseSd: number,
  ) {
    super(settings);
    this.prior = (settings.prior as Normal | undefined) ?? FLAT;
    this.reach = normalReach(settings.level);
    this.record = new Template({
      stats: STATS,
      posterior: { family: 'normal', ...normal },
      predictive: { family: this.family('normal'), ...normal },
    });
  }

  assess(moments: Moments, value: number): Assessment | undefined {
    const posterior = this.posterior(moments);
    return (
      posterior && this.assessBy(normalDistribution(posterior.mean, this.nextSd(posterior)), posterior.mean, value)
    );
  }

  predict(moments: Moments, json: JsonWriter): void {
    const posterior = this.posterior(moments);
    this.writeStats(moments, json.begin(posterior ? this.record : IMPROPER));
    if (!posterior) return;
    const { mean, sd } = posterior;
    const nextSd = this.nextSd(posterior);
    json
      .number(mean)
      .number(sd)
      .interval(mean - this.reach * sd, mean + this.reach * sd);
    this.writeNextInterval(mean, this.reach * nextSd, json.number(mean).number(nextSd));
  }

  estimates(moments: Moments): Estimates {
    const known = { prior: this.settings.prior ?? null, mle: this.mle(moments) };
    const posterior = this.posterior(moments);
    if (!posterior) return { ...known, map: null, mean: null, meanInterval: null };
    const { mean, sd } = posterior;
    const meanInterval = [mean - this.reach * sd, mean + this.reach * sd];
    return { ...known, map: { mean, variance: this.noiseSd ** 2 }, mean, meanInterval };
  }

  private nextSd({ sd }: Normal): number {
    return Math.sqrt(sd * sd + this.noiseSd * this.noiseSd);
  }

  /** Precisions add. Undefined under the flat prior until a value is in. */
  private posterior({ count, mean }: Moments): Normal | undefined {
    const { prior } = this;
    if (count === 0) return prior === FLAT ? undefined : prior;
    const priorPrecision = 1 / (prior.sd * prior.sd);
    const dataPrecision = count / (this.noiseSd * this.noiseSd);
    return {
      mean: blend(mean, dataPrecision, prior.mean, priorPrecision),
      sd: 1 / Math.sqrt(priorPrecision + dataPrecision),
    };
  }
}
