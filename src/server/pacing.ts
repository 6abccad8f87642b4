// The server shares its thread with the pipeline. These keep it from taking more than its share.
import { setTimeout } from 'node:timers/promises';

const SLICE_MS = 4;
/** More than this was spent waiting, not working. */
const WORK_MS_MAX = 50;

/** Holds all the work that goes through it to half of the time. */
export class Pacer {
  private freeAtMs = 0;

  /** Call it after each piece of work, with `performance.now()` from before. */
  async rest(startedAtMs: number): Promise<void> {
    const nowMs = performance.now();
    const workMs = Math.min(nowMs - startedAtMs, WORK_MS_MAX);
    this.freeAtMs = Math.max(this.freeAtMs, nowMs - workMs) + 2 * workMs;
    if (this.freeAtMs - nowMs >= SLICE_MS) await setTimeout(this.freeAtMs - nowMs);
  }

  /** Rests after each item, for the making of it and the use of it. */
  async *over<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
    let startedAtMs = performance.now();
    for await (const item of items) {
      yield item;
      await this.rest(startedAtMs);
      startedAtMs = performance.now();
    }
  }
}

/** For everything that reads many keys or records. */
export const scanPacer = new Pacer();

/** Gives a function that starts some work once all that it was given before has settled. */
export function oneAtATime(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const done = last.then(work);
    last = done.catch(() => undefined);
    return done;
  };
}

/** Each call settles with a run that starts after it, which it shares with all calls that wait meanwhile. */
export function coalesced<Result>(run: () => Promise<Result>): () => Promise<Result> {
  const inTurn = oneAtATime();
  let next: Promise<Result> | undefined;
  return () =>
    (next ??= inTurn(() => {
      next = undefined;
      return run();
    }));
}
