import type { FastifyReply } from 'fastify';
import { Refusal } from './refusal.js';

const RUNNING_MAX = 32;
const KEPT_MAX = 32;
const KEPT_BYTES_MAX = 64 * 1024 * 1024;
/** An answer that took longer than this is given again, for twice as long as it took, if there is room to keep it. */
const DEAR_MS = 500;

interface Running {
  readonly answer: Promise<unknown>;
  readonly unwanted: AbortController;
  askers: number;
}

/** The answers that take a scan. Those who ask the same thing share one, and its signal tells when they have all gone. */
export class Scans {
  private readonly running = new Map<string, Running>();
  private readonly kept = new Map<string, unknown>();
  private keptBytes = 0;

  async answer<Answer>(
    reply: FastifyReply,
    question: unknown[],
    scan: (signal: AbortSignal) => Promise<Answer>,
  ): Promise<Answer> {
    const id = JSON.stringify(question);
    if (this.kept.has(id)) return this.kept.get(id) as Answer;
    const running = this.running.get(id) ?? this.start(id, scan);
    running.askers++;
    reply.raw.once('close', () => {
      if (--running.askers > 0 || this.running.get(id) !== running) return;
      running.unwanted.abort(new Refusal(408, 'The client has gone.'));
    });
    try {
      return (await running.answer) as Answer;
    } catch (error) {
      // It was being given up just as this client came.
      if (error === running.unwanted.signal.reason && !reply.raw.destroyed) return this.answer(reply, question, scan);
      throw error;
    }
  }

  private start(id: string, scan: (signal: AbortSignal) => Promise<unknown>): Running {
    const { running } = this;
    if (running.size >= RUNNING_MAX)
      throw new Refusal(429, `${RUNNING_MAX} other scans are under way. Try again in a moment.`);
    const startedAtMs = performance.now();
    const unwanted = new AbortController();
    const answer = scan(unwanted.signal)
      .then((found) => {
        const tookMs = performance.now() - startedAtMs;
        if (tookMs > DEAR_MS) this.keep(id, found, 2 * tookMs);
        return found;
      })
      .finally(() => running.delete(id));
    const started = { answer, unwanted, askers: 0 };
    running.set(id, started);
    return started;
  }

  private keep(id: string, answer: unknown, forMs: number): void {
    if (this.kept.size >= KEPT_MAX) return;
    const bytes = roughBytesOf(answer);
    if (this.keptBytes + bytes > KEPT_BYTES_MAX) return;
    this.kept.set(id, answer);
    this.keptBytes += bytes;
    setTimeout(() => {
      this.kept.delete(id);
      this.keptBytes -= bytes;
    }, forMs).unref();
  }
}

/** A word for each value and a byte for each character. Writing it as JSON would copy a leaderboard's every row. */
function roughBytesOf(value: unknown): number {
  let bytes = typeof value === 'string' ? 8 + value.length : 8;
  if (typeof value === 'object' && value !== null)
    for (const member of Object.values(value)) bytes += roughBytesOf(member);
  return bytes;
}
