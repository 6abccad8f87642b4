// How a unit's exposures change.
import { Reject } from '../../../fields/reject.js';
import { compareNumbers } from './numbers.js';
import type { Exposure, Unit } from './unit.js';

/** Counting each arm of an experiment that the unit was seen in. One outcome may change them all. */
const ARMS_PER_UNIT_MAX = 256;

/** A correction keeps the place among equal times, and the phase, of the exposure that it replaces. */
export function replaceExposure({ exposures }: Unit, removed: Exposure | undefined, added: Exposure | undefined): void {
  const at = removed ? exposures.findIndex((exposure) => isSameExposure(exposure, removed)) : -1;
  const was = at < 0 ? undefined : exposures.splice(at, 1)[0];
  if (!added) return;
  if (was && isSameArm(was, added)) added.phase = was.phase;
  const keepsPlace = was && Object.is(was.timeMs, added.timeMs);
  exposures.splice(keepsPlace ? at : exposures.findLastIndex(({ timeMs }) => !(timeMs > added.timeMs)) + 1, 0, added);
  if (exposures.length > ARMS_PER_UNIT_MAX && firstInEachArm(exposures).length > ARMS_PER_UNIT_MAX)
    throw new Reject(
      'over-limit',
      `the unit is in over ${ARMS_PER_UNIT_MAX} experiments; erase those that are finished, or check exposure.key`,
    );
}

/** The others matter only if an earlier one is taken back. */
export function firstInEachArm(exposures: Exposure[]): Exposure[] {
  if (exposures.length < 2) return exposures;
  const seen = new Set<string>();
  return exposures.filter(({ key, arm }) => {
    const name = `${key.length}:${key}${arm}`;
    return !seen.has(name) && seen.add(name);
  });
}

export function isSameArm(a: Exposure, b: Exposure): boolean {
  return a.key === b.key && a.arm === b.arm;
}

export function isSameExposure(a: Exposure, b: Exposure): boolean {
  return isSameArm(a, b) && Object.is(a.timeMs, b.timeMs) && compareNumbers(a.readings, b.readings) === 0;
}
