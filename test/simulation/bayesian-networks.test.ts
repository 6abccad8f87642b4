// SEEDS=10000 runs more seeds, and SEED=17 replays one.
import { expect, test } from 'vitest';
import { configSchema } from '../../src/config/schema.js';
import { learner } from '../models/learner.js';
import { snapshotsOf } from '../pipeline/contents.js';
import { readPredictions } from './outputs.js';
import type { Random } from './random.js';
import { drawScenario, type Event, INPUT, type Scenario } from './scenario.js';
import { Simulation } from './simulation.js';

const { SEED, SEEDS = '300', FIRST_SEED = '0' } = process.env;
const seeds = SEED
  ? [Number(SEED)]
  : Array.from({ length: Math.ceil(Number(SEEDS) / 40) }, (_, i) => Number(FIRST_SEED) + i);

const shared = { type: 'network', variables: ['colour', { expr: 'score > 0' }, { name: 'again', expr: 'colour' }] };
const MODELS = {
  given: { ...shared, key: 'team', parents: { again: ['colour', 'score > 0'] }, score: true },
  learned: { ...shared, parents: 'learn', target: 'colour', score: true },
};

function drawNetworkScenario(random: Random): Scenario {
  const scenario = drawScenario(random);
  if (scenario.feed || scenario.isLarge) return drawNetworkScenario(random);
  const settings = { name: 'sim', input: { topic: INPUT, time: 'time' }, shards: scenario.shards, models: MODELS };
  const config = { ...configSchema.parse(settings), cacheMb: scenario.newConfig.cacheMb };
  return { ...scenario, oldConfig: config, newConfig: config, lingersMs: 20_000 };
}

test.each(seeds)('under faults, a network counts each event once and learns its graph (SEED=%i)', async (seed) => {
  const simulation = new Simulation(seed, drawNetworkScenario);
  await simulation.run();
  const { network, scenario } = simulation;
  const events = scenario.partitions.flat().filter((input) => typeof input !== 'string') as Event[];
  const published = await readPredictions(simulation);

  for (const model of Object.keys(MODELS)) {
    let counted = 0;
    for (const { key, n, parents, tables, posterior } of await snapshotsOf(network.store, scenario.newConfig, model)) {
      const own = events.filter(({ team }) => key === 'all' || key === team);
      expect(published.get(`${model}/${key}`)).toHaveLength(own.length);
      expect(tables).toEqual(
        learner({ ...shared, parents })
          .learn(own)
          .snapshot().tables,
      );
      if (n >= 50) expect((posterior as { arcs: number }).arcs).toBeGreaterThan(0);
      counted += n;
    }
    expect(counted).toBe(events.length);
  }
});
