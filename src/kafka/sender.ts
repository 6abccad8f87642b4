import { defer, firstValueFrom, retry, throwError, asyncScheduler } from 'rxjs';
import { murmur2 } from '../bytes/murmur2.js';
import type { Span } from '../bytes/span.js';
import { Reject } from '../fields/reject.js';
import { Outage } from '../pipeline/ports/errors.js';
import { existingTopic } from '../pipeline/ports/existing-topic.js';
import { RecordWriter } from '../pipeline/ports/records.js';
import { backOff } from '../pipeline/ports/runtime.js';
import type { KafkaLog } from './log.js';
import type { Sequence } from './protocol/record-batch.js';

const BATCH_BYTES = 256 * 1024;
/** With its batch's header, such a record is inside the broker's default limit of 1,048,588 bytes. */
export const RECORD_BYTES_MAX = 1_048_000;
const SEQUENCES = 2 ** 31;
/** A new topic or producer is often refused once or twice, which is not worth a word. */
const QUIET_FAILURES = 3;

export type SenderLog = Pick<KafkaLog, 'cluster' | 'topics' | 'createTopic' | 'append'>;

export interface SenderOptions {
  topic: string;
  /** For a topic that has to be created. */
  partitions: number;
  /** How long one request is tried again while Kafka is away. */
  patienceMs: number;
  /** Told once for each request that has to wait. */
  onWait: (outage: Outage) => void;
}

interface PartitionQueue {
  readonly partition: number;
  /** Full batches, and last the one that is being filled. */
  writers: RecordWriter[];
  sequence: Sequence;
}

/** The broker's sequence numbers start again from 0 after the largest 32-bit integer. */
export function sequenceAfter(sequence: Sequence, count: number): Sequence {
  return { ...sequence, first: (sequence.first + count) % SEQUENCES };
}

/** An idempotent producer: each record is appended once and in order, however often its request has to be repeated. */
export class Sender {
  /** How many records the broker has acknowledged. */
  sent = 0;
  private readonly queues: PartitionQueue[];

  /** Creates the topic if it is missing. */
  static async open(log: SenderLog, options: SenderOptions): Promise<Sender> {
    const { topic } = options;
    const partitions = await patiently(options, async () => {
      if (!(await log.topics([topic])).has(topic)) await log.createTopic(topic, options.partitions, 'output');
      return (await existingTopic(log, topic)).partitions;
    });
    const { producerId, producerEpoch } = await patiently(options, () =>
      log.cluster.anyBroker('give out a producer id', ({ calls }) =>
        calls.initProducerId({ transactionalId: null, transactionTimeout: 0 }),
      ),
    );
    return new Sender(log, options, partitions, { producerId: Number(producerId), producerEpoch, first: 0 });
  }

  private constructor(
    private readonly log: SenderLog,
    private readonly options: SenderOptions,
    partitions: number,
    sequence: Sequence,
  ) {
    this.queues = Array.from({ length: partitions }, (_, partition) => ({ partition, writers: [], sequence }));
  }

  /** Holds a record until `flush`. With no key it goes to partition 0, and else where Java's producer would put it. */
  add(key: Span | null, value: Span): void {
    const bytes = value.length + (key?.length ?? 0);
    if (bytes > RECORD_BYTES_MAX)
      throw new Reject('over-limit', `the event has ${bytes} bytes; the limit for sending is ${RECORD_BYTES_MAX}`);
    const { writers } = this.queues[key ? murmur2(key.bytes, key.start, key.end) % this.queues.length : 0]!;
    if ((writers.at(-1)?.out.length ?? Infinity) + bytes > BATCH_BYTES) writers.push(new RecordWriter());
    writers.at(-1)!.add(key, value);
  }

  /** Sends what is held, one append at a time for each partition. Call it again only when it has settled. */
  async flush(): Promise<void> {
    const outcomes = await Promise.allSettled(this.queues.map((queue) => this.drain(queue)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  private async drain(queue: PartitionQueue): Promise<void> {
    const to = { topic: this.options.topic, partition: queue.partition };
    for (const writer of queue.writers.splice(0)) {
      const records = writer.take();
      await patiently(this.options, () => this.log.append(to, records, queue.sequence));
      queue.sequence = sequenceAfter(queue.sequence, records.count);
      this.sent += records.count;
    }
  }
}

function patiently<Result>({ patienceMs, onWait }: SenderOptions, attempt: () => Promise<Result>): Promise<Result> {
  const deadlineMs = performance.now() + patienceMs;
  return firstValueFrom(
    defer(attempt).pipe(
      retry({
        delay: (error: unknown, failures) => {
          if (!(error instanceof Outage) || performance.now() >= deadlineMs) return throwError(() => error);
          if (failures === QUIET_FAILURES + 1) onWait(error);
          return backOff(failures, asyncScheduler);
        },
      }),
    ),
  );
}
