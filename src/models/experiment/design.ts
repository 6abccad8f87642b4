import { LIMITS } from '../../fields/limits.js';
import { memo } from '../../math/memo.js';
import { sequenceReach } from '../../math/sequence.js';
import type { Comparison } from './comparison.js';
import { phaseOf, type Shares, sharesOf } from './phase.js';
import type { SampleLayout } from './sample.js';
import { type Metric, metricsOf, type Settings } from './settings.js';

/** A metric, with what follows from its settings. */
export interface Measure {
  metric: Metric;
  /** Its place in a standing's metrics and an arm's cells. */
  index: number;
  /** 1 where higher is better, and else -1. */
  direction: number;
  cap: number;
  layout: SampleLayout;
  /** Undefined where every unit is mature at once. */
  liveLayout: SampleLayout | undefined;
  /** The confidence sequence, by how many arms are compared with the control. */
  reachAmong: (challengers: number) => (units: number) => number;
  /**
   * The cache of `Review.compare`, which all keys and phases share: the last comparison made at each place after the
   * control's. Most updates mature no unit, and so leave it standing.
   */
  lastComparisons: (Comparison | undefined)[];
}

/** What follows from the settings alone, and so serves every key of the model. */
export interface Design {
  control: string;
  /** The phase that the config now starts. */
  phase: string;
  measures: Measure[];
  sharesOf: (phase: string) => Shares | undefined;
}

export function designOf(settings: Settings): Design {
  const { control, alpha, tunedFor } = settings;
  const metrics = metricsOf(settings);
  const measures = metrics.map((metric, index): Measure => {
    const isAmount = metric.type === 'gaussian';
    // Guardrails have an alpha of their own, so that watching more of them does not slow the goals.
    const peers = metrics.filter(({ guardrail }) => guardrail === metric.guardrail).length;
    return {
      metric,
      index,
      direction: metric.goal === 'higher' ? 1 : -1,
      cap: metric.cap ?? LIMITS.magnitude,
      layout: { isAmount, hasCovariate: metric.covariate !== undefined },
      liveLayout: metric.window === undefined ? undefined : { isAmount, hasCovariate: false },
      reachAmong: memo((challengers) => sequenceReach(alpha / (peers * challengers), tunedFor)),
      lastComparisons: [],
    };
  });
  return { control, phase: phaseOf(settings), measures, sharesOf: memo(sharesOf) };
}
