import { type Metric, metricsOf, type Settings } from '../settings.js';

/** Where each metric's numbers lie in exposures and outcomes. */
export interface Layout {
  metrics: Metric[];
  /** How many numbers an exposure holds. For each metric in turn: its value if it has no window, and its covariate. */
  readings: number;
  /** Of the metrics that have one, in whole milliseconds. An outcome holds an amount for each. */
  windowsMs: number[];
}

export function layoutOf(settings: Settings): Layout {
  const metrics = metricsOf(settings);
  const windowsMs = metrics.flatMap(({ window }) => (window === undefined ? [] : [Math.round(window)]));
  const covariates = metrics.filter(({ covariate }) => covariate !== undefined).length;
  return { metrics, readings: metrics.length - windowsMs.length + covariates, windowsMs };
}
