import type { StudentBelief } from '../../math/contest.js';
import type { Interval } from '../../math/interval.js';
import type { Measure } from './design.js';
import type { Verdict } from './result.js';
import type { Summary } from './sample.js';

/** The sequence rests on a normal approximation, so it starts only once each arm has this much. */
export const START = { units: 100, conversions: 5 } as const;

/** Two means of one unvarying amount can differ by this share of it. */
const ROUNDING = 8 * Number.EPSILON;

/** One arm against the control on one metric, by their matured units. What cannot be told yet is NaN. */
export class Comparison {
  readonly units: number;
  readonly difference: number;
  /** How far the confidence sequence reaches on each side of the difference. */
  readonly reach: number;
  /** CUPED's slope of the value on the covariate, within arms (Deng, Xu, Kohavi and Walker, 2013). */
  private readonly slope: number;
  private readonly covariateMean: number;
  /** The part of the squared reach that is due to the control. */
  private readonly controlPart: number;
  private readonly errors: number;

  constructor(
    readonly control: Summary,
    readonly arm: Summary,
    private readonly measure: Measure,
    readonly challengers: number,
  ) {
    const units = control.units + arm.units;
    const covariateSpread = control.covariateSpread + arm.covariateSpread;
    this.units = units;
    this.slope = covariateSpread > 0 ? (control.jointSpread + arm.jointSpread) / covariateSpread : 0;
    this.covariateMean = (control.covariateMean * control.units + arm.covariateMean * arm.units) / units;
    this.difference = Math.min(control.units, arm.units) > 1 ? this.meanOf(arm) - this.meanOf(control) : NaN;
    this.errors = this.hasStarted() ? measure.reachAmong(challengers)(units) : NaN;

    const controlVariance = this.varianceOf(control);
    const separate = controlVariance + this.varianceOf(arm);
    // A small arm that has yet to meet a large value seems both low and steady. The pooled variance knows better.
    const pooled = ((this.spreadOf(control) + this.spreadOf(arm)) / (units - 2)) * (1 / control.units + 1 / arm.units);
    this.reach = Math.max(this.errors * Math.sqrt(Math.max(separate, pooled)), ROUNDING * Math.abs(control.mean));
    this.controlPart = separate > 0 ? controlVariance / separate : 0;
  }

  get lift(): number {
    return this.difference / Math.abs(this.meanOf(this.control));
  }

  /**
   * The lifts that the sequence cannot rule out (Fieller, 1954). It leaves out 0 just when the difference's interval
   * does, and allows for doubt about the control's mean. Undefined while that mean could be 0, as it has no end then.
   */
  liftInterval(): Interval | undefined {
    const { control, arm, lift, units } = this;
    const base = this.meanOf(control);
    const whole = (this.reach / base) ** 2;
    const own = whole * this.controlPart;
    // With CUPED, both means lean on the covariate's mean, whose error drops out of their difference alone.
    const shared = ((this.errors * this.slope) / (base * units)) ** 2 * (control.covariateSpread + arm.covariateSpread);
    const firmness = 1 - own - shared;
    if (!(firmness > 0)) return undefined;
    const middle = lift + Math.sign(base) * own;
    const reach = Math.sqrt(Math.max(0, middle * middle - firmness * (lift * lift - whole)));
    return { low: (middle - reach) / firmness, high: (middle + reach) / firmness };
  }

  verdict(): Verdict {
    const { margin } = this.measure.metric;
    if (margin !== undefined) {
      const interval = this.liftInterval();
      if (interval && interval.low > -margin && interval.high < margin) return 'equivalent';
    }
    if (!(Math.abs(this.difference) > this.reach)) return 'undecided';
    return this.difference * this.measure.direction > 0 ? 'better' : 'worse';
  }

  /** Whether a harm as large as the margin has been ruled out. With no margin there is none to rule out. */
  isSafe(): boolean {
    const { metric, direction } = this.measure;
    if (metric.margin === undefined || this.difference * direction > this.reach) return true;
    const interval = this.liftInterval();
    return interval !== undefined && (direction > 0 ? interval.low : -interval.high) > -metric.margin;
  }

  /** The posterior of either side's mean, less what the covariate explains. */
  beliefOf(side: Summary): StudentBelief {
    return { df: side.units - 1, loc: this.meanOf(side), scale: Math.sqrt(this.varianceOf(side)) };
  }

  /**
   * Conversions are counted as they would fall with no effect, so that an arm in which nobody converts can still be
   * found worse. Uneven amounts count as the fewer even ones that they are worth (Kish, 1965).
   */
  private hasStarted(): boolean {
    const { control, arm, units } = this;
    const fewest = Math.min(control.units, arm.units);
    const sizes = control.sizes + arm.sizes;
    const conversions = sizes * (sizes / (control.squares + arm.squares));
    const rarest = this.measure.layout.isAmount ? conversions : Math.min(conversions, units - conversions);
    return fewest >= START.units && rarest * fewest >= START.conversions * units;
  }

  private meanOf({ mean, covariateMean }: Summary): number {
    return mean - this.slope * (covariateMean - this.covariateMean);
  }

  private spreadOf({ spread, jointSpread, covariateSpread }: Summary): number {
    const { slope } = this;
    // A covariate that explains all leaves only rounding, which must not pass for certainty.
    return Math.max(spread - slope * (2 * jointSpread - slope * covariateSpread), 1e-12 * spread);
  }

  private varianceOf(side: Summary): number {
    return this.spreadOf(side) / (side.units * (side.units - 1));
  }
}
