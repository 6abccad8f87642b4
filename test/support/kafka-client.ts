// Tests write and read through kafkajs's own producer and consumer, which share no record code with the product.
import { randomUUID } from 'node:crypto';
import kafkajs, { type Admin, type Kafka, type Message } from 'kafkajs';
import { compressFrame, decompressFrame } from 'lz4-napi';
import { uncompress } from 'snappy';
import { until } from './wait.js';

const MESSAGES_PER_REQUEST = 2000;

kafkajs.CompressionCodecs[kafkajs.CompressionTypes.LZ4] = () => ({
  compress: ({ buffer }: { buffer: Buffer }) => compressFrame(buffer),
  decompress: (packed: Buffer) => decompressFrame(packed),
});

kafkajs.CompressionCodecs[kafkajs.CompressionTypes.Snappy] = () => ({
  decompress: (packed: Buffer) => uncompress(packed),
});

export interface TopicRecord {
  partition: number;
  offset: number;
  key: string | undefined;
  value: string | undefined;
}

export function clientOf(brokers: string, retries = 10): Kafka {
  return new kafkajs.Kafka({
    brokers: brokers.split(','),
    logLevel: kafkajs.logLevel.NOTHING,
    connectionTimeout: 10_000,
    retry: { retries, initialRetryTime: 100, maxRetryTime: 3000 },
  });
}

/** Lends a connected admin client, producer or consumer. */
export async function connected<Client extends Pick<Admin, 'connect' | 'disconnect'>, Result>(
  client: Client,
  action: (client: Client) => Promise<Result>,
): Promise<Result> {
  try {
    await client.connect();
    return await action(client);
  } finally {
    await client.disconnect();
  }
}

export function withAdmin<Result>(kafka: Kafka, action: (admin: Admin) => Promise<Result>): Promise<Result> {
  return connected(kafka.admin(), action);
}

/** Resolves once every partition is served. */
export async function createTopic(kafka: Kafka, topic: string, partitions = 1, settings: Record<string, string> = {}) {
  const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
  await withAdmin(kafka, async (admin) => {
    await admin.createTopics({ topics: [{ topic, numPartitions: partitions, configEntries }], waitForLeaders: false });
    await until(`${topic} is served`, () => admin.fetchTopicOffsets(topic));
  });
}

/** Messages with no key or partition are spread over the partitions in turn. */
export function produce(kafka: Kafka, topic: string, messages: Message[]): Promise<void> {
  return connected(kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner }), async (producer) => {
    for (let start = 0; start < messages.length; start += MESSAGES_PER_REQUEST)
      await producer.send({ topic, messages: messages.slice(start, start + MESSAGES_PER_REQUEST) });
  });
}

/** The first offset and the end of each partition, in order. */
export async function boundsOf(kafka: Kafka, topic: string): Promise<{ start: number; end: number }[]> {
  const offsets = await withAdmin(kafka, (admin) => admin.fetchTopicOffsets(topic));
  return offsets
    .sort((a, b) => a.partition - b.partition)
    .map(({ low, high }) => ({ start: Number(low), end: Number(high) }));
}

/** At least all that the topic holds now, with each partition in order. */
export async function readTopic(kafka: Kafka, topic: string): Promise<TopicRecord[]> {
  const bounds = await boundsOf(kafka, topic);
  const reached = bounds.map(({ start }) => start);
  const isRead = () => bounds.every(({ end }, partition) => reached[partition]! >= end);
  const records: TopicRecord[] = [];
  if (isRead()) return records;
  await connected(kafka.consumer({ groupId: `reader-${randomUUID()}`, maxWaitTimeInMs: 100 }), async (consumer) => {
    consumer.on(consumer.events.END_BATCH_PROCESS, ({ payload: { partition, lastOffset } }) => {
      reached[partition] = Math.max(reached[partition]!, Number(lastOffset) + 1);
    });
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run({
      autoCommit: false,
      eachBatch: ({ batch: { partition, messages } }) => {
        for (const { offset, key, value } of messages) {
          // With nothing committed, a consumer that has to rejoin starts again.
          if (Number(offset) < reached[partition]!) continue;
          records.push({ partition, offset: Number(offset), key: key?.toString(), value: value?.toString() });
        }
        return Promise.resolve();
      },
    });
    await until(`${topic} is read`, isRead);
  });
  return records;
}
