import { Span } from '../../bytes/span.js';
import type { Reject, RejectReason } from '../../fields/reject.js';
import { type Partition, partitionName } from '../ports/log.js';
import { RecordWriter } from '../ports/records.js';
import type { Output } from './stage.js';

const EXCERPT_BYTES = 512;

/** A record of the rejects topic. */
export interface RejectRecord {
  topic: string;
  partition: number;
  offset: number;
  /** Null if no model could use the event. */
  model: string | null;
  reason: RejectReason;
  message: string;
  /** The start of the event. The whole of it is at the origin. */
  event: string | null;
}

export type RejectCounts = Partial<Record<RejectReason, number>>;

/** Gathers a stage's rejects, and counts them for its progress. */
export class RejectWriter {
  private readonly records = new RecordWriter();
  private readonly uncounted: RejectReason[] = [];

  constructor(
    private readonly topic: string,
    public counts: RejectCounts = {},
  ) {}

  get bytes(): number {
    return this.records.out.length;
  }

  add({ reason, message }: Reject, origin: Partition, offset: number, model: string | null, event: Span | null): void {
    this.uncounted.push(reason);
    const excerpt =
      event && event.bytes.toString('utf8', event.start, Math.min(event.end, event.start + EXCERPT_BYTES));
    const { topic, partition } = origin;
    const record: RejectRecord = { topic, partition, offset, model, reason, message, event: excerpt };
    this.records.add(Span.of(`${partitionName(origin)}:${offset}`), Span.of(JSON.stringify(record)));
  }

  /** Adds the rejects so far to `counts`. */
  count(): void {
    if (this.uncounted.length > 0)
      for (const reason of this.uncounted.splice(0)) this.counts[reason] = (this.counts[reason] ?? 0) + 1;
  }

  take(): Output[] {
    return this.records.count === 0 ? [] : [{ to: { topic: this.topic, partition: 0 }, records: this.records.take() }];
  }
}
