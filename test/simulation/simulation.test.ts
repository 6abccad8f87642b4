// SEEDS=10000 runs more seeds, FIRST_SEED=5000 lets a second process take others, and SEED=17 replays one.
import { expect, test } from 'vitest';
import { PAGES_AT_FIRST } from '../../src/pipeline/state/pages.js';
import { ObservationCursor, readInternalRecord } from '../../src/pipeline/stages/observations.js';
import { checkpointOf, readTopic, spanOf } from '../pipeline/contents.js';
import { drawRegressionScenario, verifyRegression } from './regression.js';
import { drawShopScenario } from './shop-scenario.js';
import { Simulation } from './simulation.js';
import { verify } from './verify.js';
import { verifyShop } from './verify-shop.js';

const { SEED, SEEDS = '300', FIRST_SEED = '0' } = process.env;
const seeds = SEED ? [Number(SEED)] : Array.from({ length: Number(SEEDS) }, (_, i) => Number(FIRST_SEED) + i);

/** Ticks make a run of an experiment several times longer. */
const shopSeeds = seeds.slice(0, Math.ceil(seeds.length / 15));

async function simulate(seed: number, draw?: typeof drawShopScenario) {
  const simulation = new Simulation(seed, draw);
  await simulation.run();
  return simulation;
}

function firstSeedWhere(holds: (scenario: Simulation['scenario']) => boolean) {
  let seed = 0;
  while (!holds(new Simulation(seed).scenario)) seed++;
  return seed;
}

async function tryAll(seeds: number[], check: (seed: number) => Promise<void>) {
  const failures: Error[] = [];
  for (const seed of seeds) {
    await check(seed).catch((cause: Error) =>
      failures.push(new Error(`SEED=${seed} ${cause.message.split('\n')[0]}`, { cause })),
    );
  }
  if (failures.length === 0) return;
  const firstFew = failures.slice(0, 10).map(({ message }) => message);
  const summary = [`${failures.length} of ${seeds.length} seeds failed`, ...firstFew].join('\n');
  throw new Error(summary, { cause: failures[0]!.cause });
}

test(`counts stay exact under faults, for ${seeds.length} seeds`, { timeout: 0 }, () =>
  tryAll(seeds, (seed) => simulate(seed).then(verify)),
);

test(`an experiment's counts equal a batch join's under faults, for ${shopSeeds.length} seeds`, { timeout: 0 }, () =>
  tryAll(shopSeeds, (seed) => simulate(seed, drawShopScenario).then(verifyShop)),
);

test('regressions and hypotheses publish the same records under faults', { timeout: 0 }, () =>
  tryAll(seeds.slice(0, Math.ceil(seeds.length / 15)), (seed) =>
    simulate(seed, drawRegressionScenario).then(verifyRegression),
  ),
);

test('a seed replays exactly, repeats included', async () => {
  const seed = firstSeedWhere(
    ({ feed, isGentle, isLarge, failuresPerRequest, faults }) =>
      !!feed?.hasIds && feed.isFitted && !isGentle && !isLarge && failuresPerRequest >= 0.1 && faults.length >= 4,
  );
  const [first, second] = [await simulate(seed), await simulate(seed)];
  expect(second.network.store.tasks).toEqual(first.network.store.tasks);
  for (const topic of ['sim.ids', 'sim.observations', 'sim.predictions'])
    expect(await readTopic(second.network.log, topic)).toEqual(await readTopic(first.network.log, topic));
});

test('large runs split pages, and fill outputs in the middle of a record', async () => {
  const { log, store } = (await simulate(firstSeedWhere(({ isLarge, feed }) => isLarge && !feed))).network;
  expect(checkpointOf(store, 'learn:0')!.tables['wins@1']!.pages).toBeGreaterThan(PAGES_AT_FIRST);
  const places = new Set((await readTopic(log, 'sim.predictions')).flatMap(({ place }) => place ?? []));
  const recordsEndedIn = new Set([...places].map((place) => place.replace(/ \d+$/, '')));
  expect(recordsEndedIn.size).toBeLessThan(places.size);
});

test.each(['sim.ids', 'sim.observations'])('large documents fill %s in the middle of a record', async (topic) => {
  const seed = firstSeedWhere(({ isLarge, feed }) => isLarge && !!feed?.hasIds);
  const records = await readTopic((await simulate(seed)).network.log, topic);
  const firstIndexes = records.flatMap(({ value }) => {
    const record = readInternalRecord(spanOf(value!), topic);
    return record instanceof ObservationCursor && record.next() ? record.index : [];
  });
  expect(Math.max(...firstIndexes)).toBeGreaterThan(100);
});
