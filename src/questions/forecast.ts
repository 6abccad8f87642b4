import { asReject, Reject } from '../fields/reject.js';
import type { Assessment } from '../models/model.js';
import type { Learned } from '../pipeline/snapshots.js';
import type { Described } from './belief.js';
import { type Given, refusal } from './given.js';
import { successesIn } from './successes.js';

export interface Forecast extends Pick<Described, 'model' | 'key' | 'label' | 'n'> {
  predictive: { family: string; p?: number | Record<string, number>; interval?: [number, number] } | null;
  /** Only where a value was given. Null if there is no predictive for it. */
  observed?: (Pick<Assessment, 'value' | 'logLoss' | 'tail'> & { density?: number }) | null;
}

/**
 * What a key expects of an event, and how surprised it would be by the value that is given.
 * Throws a ConfigError if the model needs more than is given, or finds the question too large.
 */
export function forecast({ snapshot, model, stats }: Learned, given: Given, level: number): Forecast {
  const { key, label, n, time, posterior, predictive = null }: Described = snapshot;
  const { trials, observation, conditions, timeMs } = given;
  const expected = {
    model: snapshot.model,
    key,
    label,
    n,
    predictive:
      trials !== undefined && posterior?.family === 'beta' ? successesIn(trials, posterior, level) : predictive,
  };
  if (conditions instanceof Reject) {
    if (!('predictive' in snapshot)) throw refusal(conditions);
  } else if (model.conditional) {
    try {
      return { ...expected, ...model.conditional.answer(stats, conditions) } as Forecast;
    } catch (error) {
      throw refusal(asReject(error));
    }
  }
  if (observation === undefined) return expected;
  const seen = model.assess(stats, observation, timeMs ?? time ?? 0);
  return { ...expected, observed: seen ? { value: seen.value, logLoss: seen.logLoss, tail: seen.tail } : null };
}
