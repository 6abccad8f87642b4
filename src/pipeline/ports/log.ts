export interface Partition {
  readonly topic: string;
  readonly partition: number;
}

/** A partition of one life of a topic. A topic that is deleted and created again has a new id. */
export interface Source extends Partition {
  readonly topicId: string;
}

/** The next offset to read, and enough about the log before it to tell if that has changed. */
export interface Position {
  readonly topicId: string;
  readonly offset: number;
  /** The leader epoch of the last record read, or NO_EPOCH. Offsets can be used again only under a higher one. */
  readonly epoch: number;
}

export const NO_EPOCH = -1;

/** Records in Kafka's own encoding. RecordWriter makes them, and RecordCursor reads them. */
export interface Records {
  readonly bytes: Buffer;
  readonly count: number;
  /** Their bytes will be written over once the append has succeeded, so a log that keeps them must copy them. */
  readonly isLent?: boolean;
}

/** Records that were appended together. */
export interface Run extends Records {
  readonly baseOffset: number;
  /** NaN where records have no time. */
  readonly baseTimeMs: number;
  /** Whether the broker stamped the run, so that the records' own times do not count. */
  readonly appendTime: boolean;
}

/**
 * The committed records from one position up to another, all of them written under the epoch of `next`.
 * Offsets may be missing, and a run may begin before `from`.
 */
export interface Batch {
  readonly from: Position;
  readonly runs: readonly Run[];
  readonly next: Position;
}

export interface FetchOptions {
  /** A batch goes over this only to hold one whole run. */
  readonly bytesMax: number;
  /** Whether to wait for records if there are none. The batch may come back empty all the same. */
  readonly wait: boolean;
}

export interface Topic {
  readonly id: string;
  readonly partitions: number;
}

/** `internal` topics keep records for a set time after they are appended, and a `permanent` one for good. */
export type TopicUse = 'output' | 'internal' | 'permanent';

/** Kafka, as far as a pipeline needs it. Any call may throw an Outage. */
export interface Log {
  /** Those of the topics that exist. */
  topics(names: string[]): Promise<Map<string, Topic>>;
  /** Does nothing if the topic exists. */
  createTopic(name: string, partitions: number, use: TopicUse): Promise<void>;
  /** The first offset that is kept, and the offset after the last committed record. */
  bounds(partition: Partition): Promise<{ start: number; end: number }>;
  /** The end of the log, counting records whose transaction is still open. A log with no transactions lacks it. */
  highWatermark?(partition: Partition): Promise<number>;
  /** Throws a Gap if the log does not continue from the position. */
  fetch(partition: Partition, from: Position, options: FetchOptions): Promise<Batch>;
  /** Appends all of the records or none. If it throws, they may have been appended, or may still be. */
  append(partition: Partition, records: Records): Promise<void>;
  /** The copy of a task's position that the consumer group holds. */
  mirroredOffset(partition: Partition): Promise<number | undefined>;
}

export function bytesIn({ runs }: Batch): number {
  return runs.reduce((total, run) => total + run.bytes.length, 0);
}

/** A task that has caught up gets far less than this at a time. */
export const BACKLOG_BYTES = 128 * 1024;

export function showsBacklog(batch: Batch): boolean {
  return bytesIn(batch) >= BACKLOG_BYTES;
}

/** The run, in other memory. */
export function withBytes({ count, baseOffset, baseTimeMs, appendTime }: Run, bytes: Buffer): Run {
  return { bytes, count, baseOffset, baseTimeMs, appendTime };
}

export function partitionName({ topic, partition }: Partition): string {
  return `${topic}:${partition}`;
}

export function positionAt(topicId: string, offset: number): Position {
  return { topicId, offset, epoch: NO_EPOCH };
}

export function positionWithin({ next }: Batch, offset: number): Position {
  return { topicId: next.topicId, offset, epoch: next.epoch };
}
