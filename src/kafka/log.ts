import { setTimeout } from 'node:timers/promises';
import type { Config } from '../config/schema.js';
import { topicsOf } from '../config/topics.js';
import { Gap, Outage } from '../pipeline/ports/errors.js';
import {
  type Batch,
  type FetchOptions,
  type Log,
  type Partition,
  type Position,
  positionAt,
  type Records,
  type Topic,
  type TopicUse,
} from '../pipeline/ports/log.js';
import { topicConfig, withAdmin } from './admin.js';
import { Cluster } from './cluster.js';
import { classify } from './errors.js';
import { FetchLanes } from './fetch-lane.js';
import { errorOfCode } from './kafkajs.js';
import { Lanes } from './lanes.js';
import { ProduceLane } from './produce-lane.js';
import type { Compression } from './protocol/compression.js';
import { decodeBatches, type Sequence } from './protocol/record-batch.js';
import { clientConfig } from './settings.js';

const OFFSET_OUT_OF_RANGE = 1;
const EARLIEST = -2;
const LATEST = -1;

export class KafkaLog implements Log {
  readonly cluster: Cluster;
  private readonly fetchLanes = new Lanes<FetchLanes>();
  private readonly produceLanes = new Lanes<ProduceLane>();

  constructor(
    private readonly config: Config,
    env: NodeJS.ProcessEnv,
  ) {
    this.cluster = new Cluster(clientConfig(config.kafka, env));
  }

  async topics(names: string[]): Promise<Map<string, Topic>> {
    const { topics } = await this.cluster.metadata(names);
    return new Map(topics.map(({ name, id, partitions }) => [name, { id, partitions: partitions.length }]));
  }

  async createTopic(name: string, partitions: number, use: TopicUse): Promise<void> {
    const { brokers } = await this.cluster.metadata([]);
    const topics = [topicConfig(name, partitions, use, this.config.kafka, brokers.size)];
    await withAdmin(this.cluster.config, `create the topic ${name}`, (admin) =>
      admin.createTopics({ topics, waitForLeaders: false }),
    );
    // Brokers hear of a new topic a moment after the controller has answered.
    for (let tries = 0; tries < 100 && !(await this.isServed(name)); tries++) await setTimeout(20);
  }

  async bounds(partition: Partition): Promise<{ start: number; end: number }> {
    const [start, end] = await Promise.all([this.listOffset(partition, EARLIEST), this.listOffset(partition, LATEST)]);
    return { start, end };
  }

  /** Accepting a gap loses records for good, so a batch counts as unreadable only if a second fetch finds it so too. */
  async fetch(source: Partition, from: Position, options: FetchOptions): Promise<Batch> {
    try {
      return await this.fetchOnce(source, from, options);
    } catch (error) {
      if (error instanceof Gap && error.reason === 'unreadable') return this.fetchOnce(source, from, options);
      throw error;
    }
  }

  private async fetchOnce(source: Partition, from: Position, { bytesMax, wait }: FetchOptions): Promise<Batch> {
    const { cluster } = this;
    const { topic, partition } = source;
    try {
      const leader = await cluster.leader(source);
      // A leader that has been replaced would take records that it never got for a truncation.
      if (leader.epoch < from.epoch)
        throw new Outage(`the leader of partition ${partition} of ${topic} is out of date`);
      const lanes = this.fetchLanes.get(leader, from.topicId, () => new FetchLanes(cluster, leader, from.topicId));
      const askedAtMs = performance.now();
      const fetched = await lanes.submit({ partition, leaderEpoch: leader.epoch, from, bytesMax, wait, askedAtMs });
      if (fetched.errorCode === OFFSET_OUT_OF_RANGE) await this.explainOutOfRange(source, from);
      if (fetched.errorCode !== 0) throw errorOfCode(fetched.errorCode);
      if (fetched.divergedAt !== undefined) throw Gap.truncated(from, positionAt(from.topicId, fetched.divergedAt));
      return decodeBatches(fetched, from, leader.epoch);
    } catch (error) {
      throw cluster.failure(error, topic, `read partition ${partition} of ${topic}`);
    }
  }

  /** Given a sequence, trying again with the same records appends them once. */
  async append(to: Partition, records: Records, sequence?: Sequence): Promise<void> {
    const { cluster } = this;
    const { topic, partition } = to;
    try {
      const leader = await cluster.leader(to);
      const lane = this.produceLanes.get(
        leader,
        topic,
        () => new ProduceLane(cluster, leader, topic, this.compressionOf(topic)),
      );
      await lane.submit({ partition, records, sequence });
    } catch (error) {
      throw cluster.failure(error, topic, `write to partition ${partition} of ${topic}`);
    }
  }

  async mirroredOffset({ topic, partition }: Partition): Promise<number | undefined> {
    const request = { groupId: this.config.name, topics: [{ topic, partitions: [{ partition }] }] };
    try {
      const coordinator = await this.cluster.coordinator(request.groupId);
      const { responses } = await this.cluster.use(coordinator, 'control', ({ calls }) => calls.offsetFetch(request));
      const offset = Number(responses[0]?.partitions[0]?.offset);
      return offset >= 0 ? offset : undefined;
    } catch (error) {
      throw classify(error, `read the offsets of the group ${request.groupId}`);
    }
  }

  /** The end of the log, counting records whose transaction is still open. */
  highWatermark(partition: Partition): Promise<number> {
    return this.listOffset(partition, LATEST, 0);
  }

  close(): void {
    this.cluster.close();
  }

  private compressionOf(topic: string): Compression {
    return topic === topicsOf(this.config).predictions ? this.config.output.compression : 'none';
  }

  private async explainOutOfRange(source: Partition, from: Position): Promise<void> {
    const [start, end] = await Promise.all([this.listOffset(source, EARLIEST), this.highWatermark(source)]);
    if (from.offset < start) throw Gap.expired(from, start);
    if (from.offset > end) throw Gap.truncated(from, positionAt(from.topicId, end));
  }

  private async isServed(topic: string): Promise<boolean> {
    return this.listOffset({ topic, partition: 0 }, EARLIEST).then(
      () => true,
      () => false,
    );
  }

  private async listOffset(source: Partition, timestamp: number, isolationLevel: 0 | 1 = 1): Promise<number> {
    const { topic, partition } = source;
    const request = { isolationLevel, topics: [{ topic, partitions: [{ partition, timestamp }] }] };
    try {
      const { responses } = await this.cluster.use(await this.cluster.leader(source), 'control', ({ calls }) =>
        calls.listOffsets(request),
      );
      return Number(responses[0]!.partitions[0]!.offset);
    } catch (error) {
      throw this.cluster.failure(error, topic, `list the offsets of partition ${partition} of ${topic}`);
    }
  }
}
