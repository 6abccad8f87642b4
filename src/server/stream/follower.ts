import { setTimeout } from 'node:timers/promises';
import { Outage } from '../../pipeline/ports/errors.js';
import { type Log, type Position, positionAt, type Source } from '../../pipeline/ports/log.js';
import { RecordCursor } from '../../pipeline/ports/records.js';
import { type Feed, partitionsOf } from '../feed.js';
import { coalesced, Pacer } from '../pacing.js';
import { FETCH_BYTES, readStretch } from '../topic-reading.js';
import { within } from '../within.js';

const RETRY_MS = 500;
const RETRIES = 20;
const LOOK_MS = 5;
const CATCH_UP_MS = 10_000;
/** How far back a client that connects again is told what it has missed, over all partitions. */
const REPLAY_RECORDS = 200_000;

interface Followed {
  readonly log: Log;
  readonly liveLog: Log;
  readonly source: Source;
  position: Position;
}

export interface FollowerListener {
  record(record: RecordCursor): void;
  failed(error: unknown): void;
}

/** Follows every partition of the predictions, from where they ended when it was opened. */
export class Follower {
  private isClosed = false;
  private readonly pacer = new Pacer();

  static async open(feeds: readonly Feed[], listener: FollowerListener): Promise<Follower> {
    const ofFeed = async (feed: Feed): Promise<Followed[]> =>
      Promise.all(
        (await partitionsOf(feed, 'predictions')).map(async (source) => {
          const { log, liveLog } = feed;
          return { log, liveLog, source, position: positionAt(source.topicId, (await log.bounds(source)).end) };
        }),
      );
    return new Follower((await Promise.all(feeds.map(ofFeed))).flat(), listener);
  }

  private constructor(
    private readonly partitions: Followed[],
    private readonly listener: FollowerListener,
  ) {
    for (const partition of partitions)
      this.follow(partition).catch((error: unknown) => this.isClosed || listener.failed(error));
  }

  /** Every record before these offsets has been handed over. Any worker can go on from them. */
  get offsets(): number[] {
    return this.partitions.map(({ position }) => position.offset);
  }

  /** Settles once all that is in the topics now has been handed over. */
  readonly reachEnd = coalesced(async () => {
    const reach = async (followed: Followed): Promise<void> => {
      const { end } = await followed.log.bounds(followed.source);
      while (followed.position.offset < end && !this.isClosed) await setTimeout(LOOK_MS);
    };
    await within(CATCH_UP_MS, 'the stream has fallen behind the predictions', Promise.all(this.partitions.map(reach)));
  });

  /** Visits the records between two sets of offsets, and tells whether those were all of them. */
  async replay(from: number[], to: number[], visit: (record: RecordCursor) => void): Promise<boolean> {
    if (from.length !== to.length) return false;
    let isWhole = true;
    for (const [i, { log, source }] of this.partitions.entries()) {
      const { start, end } = await log.bounds(source);
      const first = Math.max(from[i]!, start, to[i]! - Math.ceil(REPLAY_RECORDS / to.length));
      isWhole &&= first === from[i] && first <= end;
      await readStretch(log, source, { from: first, to: to[i]! }, visit);
    }
    return isWhole;
  }

  close(): void {
    this.isClosed = true;
  }

  private async follow(followed: Followed): Promise<void> {
    const { liveLog, source } = followed;
    for (let failures = 0; !this.isClosed;) {
      try {
        const { from, runs, next } = await liveLog.fetch(source, followed.position, {
          bytesMax: FETCH_BYTES,
          wait: true,
        });
        if (this.isClosed) return;
        const startedAtMs = performance.now();
        for (const cursor = new RecordCursor(runs, from.offset); cursor.next();) this.listener.record(cursor);
        followed.position = next;
        failures = 0;
        await this.pacer.rest(startedAtMs);
      } catch (error) {
        if (!(error instanceof Outage) || ++failures > RETRIES) throw error;
        await setTimeout(RETRY_MS, undefined, { ref: false });
      }
    }
  }
}
