import { EventEmitter } from 'node:events';
import type { FastifyReply } from 'fastify';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Scans } from '../../src/server/scans.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'performance'] }));
afterEach(() => void vi.useRealTimers());

const MEGABYTE = 'x'.repeat(2 ** 20);

/** Asks for a leaderboard of this size, and tells whether that took a scan. */
async function isScanned(scans: Scans, question: string, megabytes: number, scanMs: number): Promise<boolean> {
  const scan = vi.fn(async () => {
    await vi.advanceTimersByTimeAsync(scanMs);
    return { rows: Array<string>(megabytes).fill(MEGABYTE), total: megabytes };
  });
  const { total } = await scans.answer({ raw: new EventEmitter() } as FastifyReply, [question], scan);
  expect(total).toBe(megabytes);
  return scan.mock.calls.length > 0;
}

test('only a slow answer is given again, for twice as long as it took', async () => {
  const scans = new Scans();
  await isScanned(scans, 'quick', 1, 400);
  expect(await isScanned(scans, 'quick', 1, 400)).toBe(true);

  await isScanned(scans, 'slow', 1, 1000);
  vi.advanceTimersByTime(1999);
  expect(await isScanned(scans, 'slow', 1, 1000)).toBe(false);
  vi.advanceTimersByTime(1);
  expect(await isScanned(scans, 'slow', 1, 1000)).toBe(true);
});

test('the answers that are kept share 64 MB, and give up their room when they lapse', async () => {
  const scans = new Scans();
  await isScanned(scans, 'first', 40, 10_000);
  await isScanned(scans, 'second', 40, 1000);
  expect(await isScanned(scans, 'second', 40, 1000)).toBe(true);
  expect(await isScanned(scans, 'first', 40, 1000)).toBe(false);

  vi.advanceTimersByTime(20_000);
  await isScanned(scans, 'second', 40, 1000);
  expect(await isScanned(scans, 'second', 40, 1000)).toBe(false);
});
