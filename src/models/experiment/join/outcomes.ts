// How a unit's outcomes change.
import type { Layout } from './layout.js';
import { compareNumbers } from './numbers.js';
import { firstExposures, isInWindow, type Outcome, type Unit } from './unit.js';

/** Every event of a unit reads them all, so past this many the closest ones are merged. */
export const OUTCOMES_PER_UNIT = 256;

function compare(a: Outcome, b: Outcome): number {
  return a.timeMs - b.timeMs || compareNumbers(a.amounts, b.amounts);
}

export function replaceOutcome({ outcomes }: Unit, removed: Outcome | undefined, added: Outcome | undefined): void {
  const at = removed ? outcomes.findIndex((outcome) => compare(outcome, removed) === 0) : -1;
  if (at >= 0) outcomes.splice(at, 1);
  if (added) outcomes.splice(outcomes.findLastIndex((outcome) => compare(outcome, added) <= 0) + 1, 0, added);
}

export function isInAnyWindow(timeMs: number, unit: Unit, { windowsMs }: Layout): boolean {
  const longestMs = Math.max(...windowsMs);
  return firstExposures(unit).some((exposure) => isInWindow(timeMs, exposure, longestMs));
}

/**
 * Merges the closer half of the neighbours that lie in the same windows, each into the earlier one.
 * The totals of the unit's experiments stay as they are. Only an exposure that comes later still sees a difference.
 */
export function condenseOutcomes(unit: Unit, { windowsMs }: Layout): void {
  const { outcomes } = unit;
  // The first millisecond of a window, and the first after it.
  const edgesMs = firstExposures(unit).flatMap(({ timeMs }) => [timeMs, ...windowsMs.map((ms) => timeMs + ms + 1)]);
  const gaps = outcomes.flatMap(({ timeMs }, at) => {
    const earlierMs = outcomes[at - 1]?.timeMs;
    if (earlierMs === undefined || edgesMs.some((edgeMs) => earlierMs < edgeMs && edgeMs <= timeMs)) return [];
    return [{ at, ms: timeMs - earlierMs }];
  });
  const closest = gaps.sort((a, b) => a.ms - b.ms).slice(0, Math.ceil(gaps.length / 2));
  const merged = new Set(closest.map(({ at }) => at));
  unit.outcomes = [];
  outcomes.forEach((outcome, at) => {
    if (!merged.has(at)) return unit.outcomes.push(outcome);
    const earlier = unit.outcomes.at(-1)!;
    earlier.amounts = earlier.amounts.map((amount, i) => amount + outcome.amounts[i]!);
    earlier.keepUntilMs = Math.max(earlier.keepUntilMs, outcome.keepUntilMs);
  });
}
