// SEEDS=10000 runs more seeds, and SEED=17 replays one.
import { expect, test } from 'vitest';
import { configSchema } from '../../src/config/schema.js';
import { learner } from '../models/learner.js';
import { learnProgress, snapshotsOf } from '../pipeline/contents.js';
import { readPredictions } from './outputs.js';
import type { Random } from './random.js';
import { drawScenario, type Event, INPUT, type Input } from './scenario.js';
import { Simulation } from './simulation.js';

const { SEED, SEEDS = '300', FIRST_SEED = '0' } = process.env;
const seeds = SEED
  ? [Number(SEED)]
  : Array.from({ length: Math.ceil(Number(SEEDS) / 25) }, (_, i) => Number(FIRST_SEED) + i);

/** Long enough for every key to fall quiet and have a slow study, one after another. */
const LAST_STUDIES_MS = 20_000;

const PLAIN = { wins: { type: 'beta', key: 'team', value: 'won' } };
const STUDIED = {
  line: { type: 'density', key: 'team', label: 'name', value: 'score', score: true },
  plane: { type: 'density', value: ['score', 'time'], method: 'knn', sample: 20, score: true },
};

/** The usual faults, on models whose keys stay decoded and are studied. */
function drawStudiedScenario(random: Random) {
  const base = drawScenario(random);
  const configOf = (models: object) => ({
    ...configSchema.parse({ name: 'sim', input: { topic: INPUT, time: 'time' }, shards: base.shards, models }),
    cacheMb: base.newConfig.cacheMb,
  });
  const newConfig = configOf({ ...PLAIN, ...STUDIED });
  const partitions = base.partitions.map((): Input[] => []);
  for (let i = random.int(100, 200); i > 0; i--) {
    const facts = { name: 'n'.repeat(random.int(1, 20)), won: true, score: random.int(-400, 400) / 8 };
    random.pick(partitions).push({ time: 1_700_000_000_000 + i, team: `team-${random.int(1, 3)}`, ...facts } as Event);
  }
  const oldConfig = random.chance(0.5) ? configOf(PLAIN) : newConfig;
  return { ...base, isLarge: false, feed: undefined, newConfig, oldConfig, partitions, lingersMs: LAST_STUDIES_MS };
}

/** On a line, the choice depends neither on the order of the values nor on earlier studies. */
function bandwidthFor(events: Event[]) {
  const { model, stats } = learner({ type: 'density' }).learnValues(events.map(({ score }) => score));
  return (model.study!.run(stats) as { units: number[] }).units[0];
}

test.each(seeds)(
  'under faults, repeats are the same bytes and every key gets its last study (SEED=%i)',
  async (seed) => {
    const simulation = new Simulation(seed, drawStudiedScenario);
    await simulation.run();
    const { network, scenario } = simulation;
    const events = scenario.partitions.flat() as Event[];
    const published = await readPredictions(simulation);

    expect(published.get('plane/all')).toHaveLength(events.length);
    expect(await snapshotsOf(network.store, scenario.newConfig, 'plane')).toMatchObject([
      { n: events.length, sample: 20 },
    ]);
    const snapshots = await snapshotsOf(network.store, scenario.newConfig, 'line');
    expect(snapshots).toHaveLength(3);
    for (const snapshot of snapshots) {
      const own = events.filter(({ team }) => team === snapshot.key);
      const times = published.get(`line/${snapshot.key}`)!.map((text) => (JSON.parse(text) as Event).time);
      expect(times.toSorted()).toEqual(own.map(({ time }) => time).sort());
      const label = own.find(({ time }) => time === times.at(-1))!.name;
      expect(snapshot).toMatchObject({ n: own.length, label, bandwidth: bandwidthFor(own) });
    }
    for (let shard = 0; shard < scenario.shards; shard++)
      for (const { unstudied = 0 } of Object.values(learnProgress(network.store, shard)!.models))
        expect(unstudied).toBe(0);
  },
);
