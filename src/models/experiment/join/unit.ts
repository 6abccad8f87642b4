// All that is kept of one unit. Its standings follow from this and the stream time alone. See docs/format.md.
import { readTime, writeTime } from '../../../bytes/time.js';
import type { Codec } from '../../model.js';
import type { Assignment } from './facts.js';
import type { Layout } from './layout.js';
import { readNumbers, writeNumbers } from './numbers.js';

export interface Exposure extends Assignment {
  key: string;
  timeMs: number;
}

export interface Outcome {
  timeMs: number;
  /** Until then it is kept even outside every window, since its exposure may be late. */
  keepUntilMs: number;
  amounts: number[];
}

export interface Unit {
  /** By time, and else as they came. */
  exposures: Exposure[];
  /** By time and amounts, so that a sum does not depend on the order of arrival. */
  outcomes: Outcome[];
}

/** A phase spells out a whole split, so a unit holds only its place in `phases`. */
export function unitCodec(layout: Layout, phases: string[]): Codec<Unit> {
  return {
    write({ exposures, outcomes }, out) {
      out.varint(exposures.length);
      for (const { key, arm, phase, timeMs, readings } of exposures) {
        if (!phases.includes(phase)) phases.push(phase);
        writeTime(timeMs, out.text(key).text(arm).varint(phases.indexOf(phase)));
        writeNumbers(readings, out);
      }
      out.varint(outcomes.length);
      for (const { timeMs, keepUntilMs, amounts } of outcomes) {
        writeTime(timeMs, out);
        writeTime(keepUntilMs - timeMs, out);
        writeNumbers(amounts, out);
      }
    },
    read(from) {
      const unit: Unit = { exposures: [], outcomes: [] };
      for (let left = from.varint(); left > 0; left--) {
        unit.exposures.push({
          key: from.text(),
          arm: from.text(),
          phase: phases[from.varint()]!,
          timeMs: readTime(from),
          readings: readNumbers(layout.readings, from),
        });
      }
      for (let left = from.varint(); left > 0; left--) {
        const timeMs = readTime(from);
        const keepUntilMs = timeMs + readTime(from);
        unit.outcomes.push({ timeMs, keepUntilMs, amounts: readNumbers(layout.windowsMs.length, from) });
      }
      return unit;
    },
  };
}

/** For each experiment, the exposure that wins. */
export function firstExposures({ exposures }: Unit): Exposure[] {
  if (exposures.length < 2) return exposures;
  const keys = new Set<string>();
  return exposures.filter(({ key }) => !keys.has(key) && keys.add(key));
}

/** Both ends count. */
export function isInWindow(timeMs: number, exposure: Exposure, windowMs: number): boolean {
  return timeMs >= exposure.timeMs && timeMs <= exposure.timeMs + windowMs;
}
