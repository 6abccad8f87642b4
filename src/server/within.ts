import { setTimeout } from 'node:timers/promises';
import { Outage } from '../pipeline/ports/errors.js';

/** Throws an Outage with the reason if it takes longer. */
export async function within<Result>(ms: number, reason: string, pending: Promise<Result>): Promise<Result> {
  const settled = new AbortController();
  const late = setTimeout(ms, undefined, { signal: settled.signal }).then(() => Promise.reject(new Outage(reason)));
  try {
    return await Promise.race([pending, late]);
  } finally {
    settled.abort();
  }
}
