import { expect, test } from 'vitest';
import { createPipeline, withRedis } from '../support/pipeline.js';
import { clicks, events } from './clicks.js';

test.for(['snappy', 'lz4', 'gzip'])('predictions in %s can be read, also by the next worker', async (compression) => {
  const pipeline = await createPipeline({ models: { clicks }, output: { compression } });
  await pipeline.produce(events(3000));
  const first = pipeline.startWorker();
  await pipeline.predictions(3000);
  await first.stop();
  // With the state gone, only the last record's header keeps the next worker from publishing all again.
  const keys = await pipeline.redisKeys();
  await withRedis(pipeline.addresses.redisUrl, (redis) => redis.del(keys));
  await pipeline.produce(events(10));
  pipeline.startWorker();
  const predictions = await pipeline.predictions(3010);
  expect(new Set(predictions.map(({ key, seq }) => `${key} ${seq}`)).size).toBe(3010);
  expect(predictions).toHaveLength(3010);
});
