// What must hold of the topics that a run wrote, whatever its events were.
import assert from 'node:assert/strict';
import kafkajs from 'kafkajs';
import { topicsOf } from '../../src/config/topics.js';
import type { RejectRecord } from '../../src/pipeline/stages/rejects.js';
import { readJson, readTopic, routeProgress } from '../pipeline/contents.js';
import { INPUT } from './scenario.js';
import type { Simulation } from './simulation.js';

const javaPartitioner = kafkajs.Partitioners.DefaultPartitioner();

/** Each key's predictions as they first appeared. */
export async function readPredictions({ network, scenario }: Simulation) {
  const topic = topicsOf(scenario.newConfig).predictions;
  const partitionMetadata = Array.from({ length: scenario.shards }, () => ({})) as kafkajs.PartitionMetadata[];
  const firsts = new Map<string, string[]>();
  let repeats = 0;
  for (const { partition, offset, key, value } of await readTopic(network.log, topic)) {
    if (scenario.hasForeignTail && offset === 0) continue;
    assert.equal(partition, javaPartitioner({ topic, partitionMetadata, message: { key, value: null } }));
    const text = String(value);
    const { seq } = JSON.parse(text) as { seq: number };
    const earlier = firsts.get(key!) ?? [];
    if (seq <= earlier.length) {
      assert.equal(text, earlier[seq - 1], 'a repeat differs');
      repeats++;
    } else assert.equal(seq, earlier.push(text), 'a prediction was skipped, or came out of order');
    firsts.set(key!, earlier);
  }
  if (scenario.isGentle) assert.equal(repeats, 0, 'predictions were repeated for no reason');
  return firsts;
}

/** Each is `<partition> <offset> <model>`. */
export async function checkRejects({ network, scenario }: Simulation, expected: string[]) {
  const records = await readJson<RejectRecord>(network.log, topicsOf(scenario.newConfig).rejects);
  const arrived = new Set(records.map(({ partition, offset, model }) => `${partition} ${offset} ${model}`));
  assert.deepEqual([...arrived].sort(), [...new Set(expected)].sort(), 'the rejects are wrong');
  const counted = scenario.partitions
    .flatMap((_, partition) => Object.values(routeProgress(network.store, INPUT, partition)!.rejects))
    .reduce((total, count) => total + count, 0);
  assert.equal(counted, expected.length, 'the rejects are miscounted');
}
