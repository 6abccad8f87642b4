import { Span } from '../../bytes/span.js';
import { asReject } from '../../fields/reject.js';
import { Selection } from '../../fields/selection.js';
import { timeReader, type TimeSetting } from '../../fields/time.js';
import { EventCursor } from '../event-cursor.js';
import { RecordReader } from '../records/record-reader.js';
import { bareRecord } from '../records/topic-record.js';
import { EventBatch } from './batch.js';
import type { ReadOptions } from './options.js';

type RecordShape = Pick<ReadOptions, 'each' | 'envelope' | 'decimals'>;

/** The next event of one file. */
class Front {
  batch = new EventBatch();
  index = 0;
  timeMs = -Infinity;

  constructor(
    readonly batches: AsyncIterator<EventBatch>,
    readonly rank: number,
  ) {}

  isBefore(other: Front): boolean {
    return this.timeMs < other.timeMs || (this.timeMs === other.timeMs && this.rank < other.rank);
  }
}

/** Always takes the earliest of the files' next events, and of equals the one from the file that was named first. */
export async function* mergeByTime(
  files: AsyncIterable<EventBatch>[],
  time: TimeSetting,
  options: RecordShape = {},
): AsyncGenerator<EventBatch> {
  const timeOf = recordClock(time, options);
  const unread = files.map((file, rank) => new Front(file[Symbol.asyncIterator](), rank));
  /** Earliest last. */
  const queue: Front[] = [];

  while (unread.length > 0) {
    const merged = new EventBatch();
    const front = unread.shift()!;
    const next = await front.batches.next();
    if (!next.done) {
      [front.batch, front.index] = [next.value, 0];
      merged.addRejectsOf(front.batch);
      enqueue(front);
    }
    while (unread.length === 0 && queue.length > 0) {
      const earliest = queue.pop()!;
      merged.addFrom(earliest.batch, earliest.index++);
      enqueue(earliest);
    }
    yield merged;
  }

  function enqueue(front: Front): void {
    if (front.index === front.batch.count) return void unread.push(front);
    front.timeMs = timeOf(front.batch, front.index);
    let place = queue.length;
    for (; place > 0 && queue[place - 1]!.isBefore(front); place--) queue[place] = queue[place - 1]!;
    queue[place] = front;
  }
}

/**
 * A record's time is that of its latest event, since it cannot have been sent before.
 * One with no readable time comes before all, so that it follows the one above it. Rejecting it is not for here.
 */
function recordClock(time: TimeSetting, shape: RecordShape): (batch: EventBatch, index: number) => number {
  const selection = new Selection();
  const readTime = timeReader(time, selection);
  const records = new RecordReader({ ...shape, time }, { selection });
  const events = new EventCursor(selection, shape.each);
  const span = new Span();
  return (batch, index) => {
    let latestMs = -Infinity;
    for (let isOpen = false; ;) {
      try {
        if (!isOpen) events.open(records.read(bareRecord(batch.event(index, span))) ?? span);
        isOpen = true;
        if (!events.next()) return latestMs;
        latestMs = Math.max(latestMs, readTime());
      } catch (error) {
        asReject(error);
        if (!isOpen) return latestMs;
      }
    }
  };
}
