import { BLANK, type JsonWriter, Template } from '../../bytes/json-writer.js';
import { blend } from '../../math/blend.js';
import { studentDistribution } from '../../math/continuous.js';
import type { Moments } from '../../math/moments.js';
import { studentReach } from '../../math/student.js';
import type { Assessment, Estimates } from '../model.js';
import { IMPROPER, RunningGaussian, STATS } from './running.js';
import type { Settings } from './settings.js';

interface NormalInverseGamma {
  mu: number;
  kappa: number;
  alpha: number;
  beta: number;
}

/** The reference prior, 1 / variance, as a limit. It gives a Student-t with n - 1 degrees of freedom. */
const REFERENCE: NormalInverseGamma = { mu: 0, kappa: 0, alpha: -0.5, beta: 0 };

function nextScale({ kappa, alpha, beta }: NormalInverseGamma): number {
  return Math.sqrt((beta * (kappa + 1)) / (alpha * kappa));
}

/** Learns a mean and a variance (Murphy, "Conjugate Bayesian analysis of the Gaussian distribution", 2007). */
export class UnknownNoiseGaussian extends RunningGaussian {
  private readonly prior: NormalInverseGamma;
  private readonly reach: (df: number) => number;
  private readonly record: Template;

  constructor(settings: Settings) {
    super(settings);
    this.prior = (settings.prior as NormalInverseGamma | undefined) ?? REFERENCE;
    this.reach = studentReach(settings.level);
    this.record = new Template({
      stats: STATS,
      posterior: { family: 'normal-inverse-gamma', mu: BLANK, kappa: BLANK, alpha: BLANK, beta: BLANK },
      predictive: { family: this.family('student-t'), df: BLANK, loc: BLANK, scale: BLANK, interval: [BLANK, BLANK] },
    });
  }

  assess(moments: Moments, value: number): Assessment | undefined {
    const posterior = this.posterior(moments);
    if (!posterior) return undefined;
    const { mu, alpha } = posterior;
    return this.assessBy(studentDistribution(2 * alpha, mu, nextScale(posterior)), mu, value);
  }

  predict(moments: Moments, json: JsonWriter): void {
    const posterior = this.posterior(moments);
    this.writeStats(moments, json.begin(posterior ? this.record : IMPROPER));
    if (!posterior) return;
    const { mu, kappa, alpha, beta } = posterior;
    const scale = nextScale(posterior);
    json.number(mu).number(kappa).number(alpha).number(beta);
    json
      .number(2 * alpha)
      .number(mu)
      .number(scale);
    this.writeNextInterval(mu, scale * this.reach(2 * alpha), json);
  }

  estimates(moments: Moments): Estimates {
    const known = { prior: this.settings.prior ?? null, mle: this.mle(moments) };
    const posterior = this.posterior(moments);
    if (!posterior) return { ...known, map: null, mean: null, meanInterval: null };
    const { mu, kappa, alpha, beta } = posterior;
    const reach = Math.sqrt(beta / (alpha * kappa)) * this.reach(2 * alpha);
    // The joint mode of the mean and the variance.
    return {
      ...known,
      map: { mean: mu, variance: beta / (alpha + 1.5) },
      mean: mu,
      meanInterval: [mu - reach, mu + reach],
    };
  }

  /** Undefined while it is improper: under the reference prior, until two different values are in and weigh more than 1. */
  private posterior({ count, mean, meanRemainder, squares }: Moments): NormalInverseGamma | undefined {
    const { prior } = this;
    const kappa = prior.kappa + count;
    const surprise = mean - prior.mu + meanRemainder;
    const beta = prior.beta + squares / 2 + (prior.kappa * count * surprise * surprise) / (2 * kappa);
    const alpha = prior.alpha + count / 2;
    if (!(beta > 0 && alpha > 0)) return undefined;
    const mu = blend(mean, count, prior.mu, prior.kappa);
    return { mu, kappa, alpha, beta };
  }
}
