import type { MetricStanding, UnitStanding } from '../unit-change.js';
import type { Layout } from './layout.js';
import { type Exposure, firstExposures, isInWindow, type Outcome, type Unit } from './unit.js';

/** What a unit contributes to each of its experiments at a stream time. */
export function standingsOf(unit: Unit, layout: Layout, streamTimeMs: number): Map<string, UnitStanding> {
  const standings = new Map<string, UnitStanding>();
  for (const exposure of unit.exposures) {
    const { key, arm, phase } = exposure;
    const first = standings.get(key);
    if (!first)
      standings.set(key, { arm, phase, metrics: metricStandings(exposure, unit.outcomes, layout, streamTimeMs) });
    else if (first.arm !== arm) standings.set(key, { arm: null, phase: first.phase, metrics: [] });
  }
  return standings;
}

export function metricStandings(
  exposure: Exposure,
  outcomes: Outcome[],
  { metrics, windowsMs }: Layout,
  streamTimeMs: number,
): MetricStanding[] {
  const { readings } = exposure;
  let reading = 0;
  let slot = 0;
  return metrics.map(({ type, window, covariate }) => {
    let value = 0;
    let isMature = true;
    if (window === undefined) value = readings[reading++]!;
    else {
      const windowMs = windowsMs[slot]!;
      for (const { timeMs, amounts } of outcomes) if (isInWindow(timeMs, exposure, windowMs)) value += amounts[slot]!;
      if (type === 'beta') value = Math.min(value, 1);
      isMature = exposure.timeMs + windowMs <= streamTimeMs;
      slot++;
    }
    return { value, covariate: covariate === undefined ? 0 : readings[reading++]!, isMature };
  });
}

/** When the next of a unit's windows closes, or Infinity. */
export function nextMaturityMs(unit: Unit, { windowsMs }: Layout, streamTimeMs: number): number {
  let nextMs = Infinity;
  for (const { timeMs } of firstExposures(unit))
    for (const windowMs of windowsMs)
      if (timeMs + windowMs > streamTimeMs) nextMs = Math.min(nextMs, timeMs + windowMs);
  return nextMs;
}

export function isSameStanding(a: UnitStanding, b: UnitStanding): boolean {
  return (
    a.arm === b.arm &&
    a.phase === b.phase &&
    a.metrics.every(({ value, covariate, isMature }, i) => {
      const other = b.metrics[i]!;
      return value === other.value && covariate === other.covariate && isMature === other.isMature;
    })
  );
}
