import { setTimeout } from 'node:timers/promises';
import { BACKLOG_BYTES } from '../pipeline/ports/log.js';
import { type Cluster, send } from './cluster.js';
import { type Address, errorOfCode } from './kafkajs.js';
import { Lane, type Waiting } from './lanes.js';
import { fetchCall, type Fetched, type PartitionFetch } from './protocol/fetch.js';
import { sizeOf } from './protocol/wire.js';

const WAIT_MS_MAX = 500;
/**
 * A worker that has caught up pauses between fetches, the longer the more it gets. Every request costs the broker and
 * the worker alike, and a fetch for each few events would keep both so busy that predictions came later.
 */
const PAUSE = { msMin: 2, msMax: 5, bytesPerMs: 2500 };

export interface FetchRequest extends PartitionFetch {
  wait: boolean;
  askedAtMs: number;
}

/** Fetches one topic from one broker. A task that is behind has a lane of its own, or idle ones' long polls would hold it up. */
export class FetchLanes {
  private readonly polling: FetchLane;
  private readonly prompt: FetchLane;
  /** Where each partition ended, if its last answer had records. */
  private readonly ends = new Map<number, number>();

  constructor(cluster: Cluster, broker: Address, topicId: string) {
    const answeredAtMs = new Map<number, number>();
    this.polling = new FetchLane(cluster, broker, `poll ${topicId}`, topicId, answeredAtMs);
    this.prompt = new FetchLane(cluster, broker, `fetch ${topicId}`, topicId, answeredAtMs);
  }

  async submit(request: FetchRequest): Promise<Fetched> {
    const { partition, from } = request;
    request.wait &&= from.offset >= (this.ends.get(partition) ?? 0);
    const fetched = await (request.wait ? this.polling : this.prompt).submit(request);
    this.ends.set(partition, fetched.batches.length > 0 ? fetched.end : 0);
    return fetched;
  }
}

/** Fetches for many tasks at once. Either all of its requests wait for records, or none does. */
class FetchLane extends Lane<FetchRequest, Fetched> {
  private nextAtMs = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly broker: Address,
    private readonly connection: string,
    private readonly topicId: string,
    /** When each partition that is not being polled was last answered. */
    private readonly answeredAtMs: Map<number, number>,
  ) {
    super();
  }

  protected async roundTrip(): Promise<void> {
    const earlyMs = this.nextAtMs - performance.now();
    if (earlyMs > 0) await setTimeout(earlyMs);
    const asked = new Map<number, Waiting<FetchRequest, Fetched>>();
    this.waiting = this.waiting.filter(
      (waiting) => asked.has(waiting.request.partition) || !asked.set(waiting.request.partition, waiting),
    );
    const requests = [...asked.values()].map(({ request }) => request);
    const call = fetchCall(this.topicId, requests, this.waitMs(requests));
    try {
      const { errorCode, fetched } = await this.cluster.use(this.broker, this.connection, (connection) =>
        send(connection, call),
      );
      if (errorCode !== 0) throw errorOfCode(errorCode);
      const nowMs = performance.now();
      const bytes = sizeOf(fetched.map(({ batches }) => batches));
      const hasRecords = bytes > 0;
      if (hasRecords && bytes < BACKLOG_BYTES && requests[0]!.wait)
        this.nextAtMs = nowMs + Math.min(PAUSE.msMin + bytes / PAUSE.bytesPerMs, PAUSE.msMax);
      for (const answer of fetched) {
        const waiting = asked.get(answer.partition)!;
        const isEmpty = answer.batches.length === 0 && answer.errorCode === 0 && answer.divergedAt === undefined;
        const { from, wait, askedAtMs } = waiting.request;
        // Only the first partition with records may go over the size limits.
        const isCrowdedOut = hasRecords && from.offset < answer.end;
        if (isEmpty && (isCrowdedOut || (wait && nowMs - askedAtMs < WAIT_MS_MAX))) continue;
        asked.delete(answer.partition);
        this.answeredAtMs.set(answer.partition, nowMs);
        waiting.resolve(answer);
      }
      // Those that got nothing go first next time, so that a response's size limit starves none.
      this.waiting.unshift(...asked.values());
    } catch (error) {
      for (const { reject } of asked.values()) reject(error);
    }
  }

  /**
   * A long poll holds up any task that asks meanwhile. One that was answered a moment ago will be back in a moment,
   * so the poll lasts no longer than such a task has been away.
   */
  private waitMs(requests: FetchRequest[]): number {
    if (!requests[0]!.wait) return 0;
    for (const { partition } of requests) this.answeredAtMs.delete(partition);
    if (this.waiting.length > 0) return 0;
    const awayMs = performance.now() - Math.max(...this.answeredAtMs.values());
    return Math.ceil(Math.min(awayMs, WAIT_MS_MAX));
  }
}
