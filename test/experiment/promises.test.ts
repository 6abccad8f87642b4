// Seeded simulations of what the manual promises. The model looks for a verdict after every change of every unit.
import { expect, test } from 'vitest';
import { Random } from '../../src/math/random.js';
import { designOf } from '../../src/models/experiment/design.js';
import { ExperimentModel } from '../../src/models/experiment/model.js';
import { drawArm, drawNormal, plannedShares } from '../../src/models/experiment/planning/draws.js';
import { unitsNeeded } from '../../src/models/experiment/planning/duration.js';
import { madeUp } from '../../src/models/experiment/planning/population.js';
import { claimsEffect, Rehearsal } from '../../src/models/experiment/planning/rehearsal.js';
import { Review } from '../../src/models/experiment/review.js';
import { tally } from '../../src/models/experiment/tally.js';
import { FULL } from '../support/services.js';
import { AMOUNT, experiment, RATE, WINDOW } from './lab.js';

const RUNS = FULL ? 600 : 100;
const UNITS = FULL ? 100_000 : 6000;
/** For the promises that are about 100,000 units. */
const LONG_RUNS = FULL ? 1000 : 25;
const patient = { timeout: FULL ? 3_600_000 : 60_000 };

const matured = (value: number, covariate = 0) => [{ value, covariate, isMature: true }];

/**
 * Checks that a thing happens in at most, or at least, a share of the runs. The few runs of the short version cannot
 * show that, so they fail only when they are two standard errors on the wrong side.
 */
function expectShare(name: string, side: 'at most' | 'at least', bound: number, runs: number, happens: () => boolean) {
  const share = Array.from({ length: runs }, happens).filter(Boolean).length / runs;
  const slack = FULL ? 0 : 2 * Math.sqrt((bound * (1 - bound)) / runs);
  if (FULL) console.log(`${name}: ${(100 * share).toFixed(1)}% of ${runs} runs`);
  if (side === 'at most') expect(share).toBeLessThanOrEqual(bound + slack);
  else expect(share).toBeGreaterThanOrEqual(bound - slack);
}

function everyoneSpends(random: Random) {
  const habit = drawNormal(random);
  return matured(Math.exp(1.2 * habit + 0.9 * drawNormal(random)), Math.exp(1.2 * habit));
}

const lopsided = { split: { A: 0.9, B: 0.1 } };

test.for([
  { name: 'no effect', settings: experiment({ m: RATE }) },
  { name: 'heavy-tailed revenue', settings: experiment({ m: AMOUNT }) },
  { name: 'heavy-tailed revenue, split 90 to 10', settings: experiment({ m: AMOUNT }, lopsided) },
  {
    name: 'heavy tails for all units, split 90 to 10',
    settings: experiment({ m: AMOUNT }, lopsided),
    draw: everyoneSpends,
  },
  { name: 'heavy tails with CUPED', settings: experiment({ m: { ...AMOUNT, covariate: 'x' } }), draw: everyoneSpends },
  { name: 'four arms and three metrics', settings: experiment({ a: RATE, b: RATE, c: AMOUNT }), arms: 4 },
])('false verdicts are at most 5% with $name', patient, ({ name, settings, arms = 2, draw }) => {
  const rehearsal = new Rehearsal(settings, plannedShares(settings, arms), new Random(1));
  const population = draw ?? madeUp(settings, 0.05);
  const units = FULL ? UNITS : (2 * UNITS) / arms;
  expectShare(name, 'at most', 0.05, RUNS, () => rehearsal.run(units, population).some(claimsEffect));
});

test('false verdicts are at most 5% with equal final rates but one faster arm', patient, () => {
  // One unit comes each millisecond, and goes through the join.
  const windowMs = UNITS / 4;
  const model = new ExperimentModel(experiment({ m: { type: 'beta', ...WINDOW, window: `${windowMs}ms` } }), {});
  const { join } = model;
  const random = new Random(2);
  let liveLead = 0;

  expectShare('one faster arm', 'at most', 0.05, RUNS / 2, () => {
    const stats = model.empty();
    const units = [];
    const buyersAt = new Map<number, number[]>();
    function update(id: number, nowMs: number, fact?: object) {
      const unit = (units[id] ??= { state: join.empty() });
      if (fact) join.apply(unit.state, undefined, { key: 'k', timeMs: nowMs, fact }, NaN);
      const standing = join.standings(unit.state, nowMs).get('k');
      model.observe(stats, join.change(unit.standing, standing), nowMs);
      unit.standing = standing;
    }
    for (let nowMs = 0; nowMs < UNITS; nowMs++) {
      const arm = random.fraction() < 0.5 ? 'A' : 'B';
      update(nowMs, nowMs, { exposure: { arm, phase: '', readings: [] } });
      if (random.fraction() < 0.05) {
        const atMs = nowMs + random.below(arm === 'A' ? windowMs : windowMs / 10);
        buyersAt.set(atMs, [...(buyersAt.get(atMs) ?? []), nowMs]);
      }
      for (const id of buyersAt.get(nowMs) ?? []) update(id, nowMs, { amounts: [1] });
      if (nowMs >= windowMs) update(nowMs - windowMs, nowMs);
    }
    const [slow, fast] = stats[0].arms.map(({ cells }) => cells[0]);
    liveLead += (fast.live.summary.mean - slow.live.summary.mean) / (RUNS / 2);
    return fast.firstVerdict !== null;
  });
  expect(liveLead).toBeGreaterThan(0.003);
});

test(
  'a lift of 10% on 5% is found within 100,000 units in 76% of runs, and about when the planner says',
  patient,
  () => {
    const settings = experiment({ m: RATE });
    const rehearsal = new Rehearsal(settings, plannedShares(settings, 2), new Random(3));
    const stops: number[] = [];
    expectShare('a lift of 10%', 'at least', 0.76, LONG_RUNS, () => {
      const [found] = rehearsal.run(100_000, (random, arm) =>
        matured(Number(random.fraction() < (arm === 'A' ? 0.05 : 0.055))),
      );
      stops.push(found?.verdict === 'better' ? found.units : Infinity);
      return found?.verdict === 'better';
    });
    const [median] = unitsNeeded(settings, { metric: 'm', mean: 0.05, lift: 0.1, arms: 2 }, [0.5]);
    const early = stops.filter((units) => units <= median).length / LONG_RUNS;
    if (FULL) console.log(`by the planner's median of ${Math.round(median)} units: ${(100 * early).toFixed(1)}%`);
    expect(Math.abs(early - 0.5)).toBeLessThan(1.5 / Math.sqrt(LONG_RUNS));
  },
);

/** Whether a check of the phase comes true after any of the units. */
function everHolds(units: number, shareOfA: number, random: Random, draw, holds: (review: Review, design) => boolean) {
  const design = designOf(experiment({ m: RATE }));
  const shares = new Map(Object.entries({ A: shareOfA, B: 1 - shareOfA }));
  const stats = [];
  for (let i = 0; i < units; i++) {
    const arm = drawArm(shares, random);
    const phase = tally(stats, { before: null, after: { arm, phase: '', metrics: matured(draw(arm)) } }, design);
    if (holds(new Review(phase, design), design)) return true;
  }
  return false;
}

test(
  'a split of 49 to 51 is caught within 100,000 units in 95% of runs, and an even one is left alone',
  patient,
  () => {
    const random = new Random(4);
    const isCaught = (units: number, shareOfA: number) => () =>
      everHolds(
        units,
        shareOfA,
        random,
        () => 0,
        (review) => review.isBlocked,
      );
    expectShare('49 to 51', 'at least', 0.95, LONG_RUNS, isCaught(100_000, 0.49));
    expectShare('an even split', 'at most', 0.005, RUNS, isCaught(UNITS, 0.5));
  },
);

test('the interval holds even a lift of 100% at every look in 95% of runs', patient, () => {
  const random = new Random(5);
  const converts = (arm: string) => Number(random.fraction() < (arm === 'A' ? 0.05 : 0.1));
  function misses(review: Review, { measures }) {
    const interval = review.arms[1] && review.compare(1, measures[0]).liftInterval();
    return interval !== undefined && (interval.low > 1 || interval.high < 1);
  }
  expectShare('a missed lift', 'at most', 0.05, RUNS, () => everHolds(UNITS, 0.5, random, converts, misses));
});
