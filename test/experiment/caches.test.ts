import { expect, test } from 'vitest';
import { JsonWriter } from '../../src/bytes/json-writer.js';
import { ByteReader } from '../../src/bytes/reader.js';
import { ByteWriter } from '../../src/bytes/writer.js';
import { Random } from '../../src/math/random.js';
import { ExperimentModel } from '../../src/models/experiment/model.js';
import { phaseOf } from '../../src/models/experiment/phase.js';
import type { Stats } from '../../src/models/experiment/stats.js';
import type { UnitChange, UnitStanding } from '../../src/models/experiment/unit-change.js';
import { AMOUNT, experiment, RATE, WINDOW } from './lab.js';

const metrics = {
  a: { type: 'beta', ...WINDOW, margin: 0.5 },
  b: { ...AMOUNT, ...WINDOW, covariate: 'x' },
  c: { ...RATE, guardrail: true, goal: 'lower' },
};
const RATES: Record<string, number> = { A: 0.4, B: 0.8, C: 0.4, D: 0.1 };

function recordOf(model: ExperimentModel, stats: Stats): string {
  const json = new JsonWriter(new ByteWriter());
  model.predict(stats, json);
  return json.out.take().toString('latin1');
}

function stored(model: ExperimentModel, stats: Stats): Buffer {
  const out = new ByteWriter();
  model.statsCodec.write(stats, out);
  return out.take();
}

function standing(arm: string, phase: string, random: Random): UnitStanding {
  const converts = (): number => Number(random.fraction() < RATES[arm]!);
  const isMature = random.below(2) === 0;
  return {
    arm,
    phase,
    metrics: [
      { value: converts(), covariate: 0, isMature },
      { value: converts() * random.below(100), covariate: random.below(10), isMature },
      { value: converts(), covariate: 0, isMature: true },
    ],
  };
}

/** A model that has seen nothing else takes each step too, from the stored statistics, and must give the same bytes. */
function twins(settings: ReturnType<typeof experiment>) {
  const model = new ExperimentModel(settings, {});
  return {
    model,
    step(stats: Stats, change: UnitChange, timeMs: number): string {
      const learner = new ExperimentModel(settings, {});
      const copy = learner.statsCodec.read(new ByteReader(stored(model, stats)));
      learner.observe(copy, change, timeMs);
      model.observe(stats, change, timeMs);
      const record = recordOf(model, stats);
      expect(stored(model, stats).toString('hex')).toBe(stored(learner, copy).toString('hex'));
      expect(record).toBe(recordOf(new ExperimentModel(settings, {}), copy));
      return record;
    },
  };
}

test.each([
  ['discovered', undefined],
  ['planned', { A: 1, B: 1, C: 1, D: 1 }],
])('interleaved experiments with %s arms have the records that a fresh model writes', (_, split) => {
  const settings = experiment(metrics, { split, tunedFor: 300 });
  const { model, step } = twins(settings);
  const random = new Random(1);
  const phases = [phaseOf(settings), phaseOf({ split: { A: 2, B: 2, C: 1, D: 1 } })];
  const keys = ['ABCD', 'AD', 'ACB'].map((arms) => ({ arms, stats: model.empty(), units: [] as UnitStanding[] }));
  const verdicts = new Set<string>();

  function nextChange({ arms, units }: (typeof keys)[number]): UnitChange {
    const before = random.below(3) === 0 ? (units.splice(random.below(units.length), 1)[0] ?? null) : null;
    const fate = random.below(8);
    if (before && fate === 0) return { before, after: null };
    if (before && fate === 1) return { before, after: { arm: null, phase: before.phase, metrics: [] } };
    const after = before
      ? { ...before, metrics: before.metrics.map((metric) => ({ ...metric, isMature: true })) }
      : standing(arms[random.below(arms.length)]!, phases[Number(fate === 2)]!, random);
    units.push(after);
    return { before, after };
  }

  // Enough units that the sequences have started.
  for (const key of keys) for (let i = 0; i < 400 * key.arms.length; i++) model.observe(key.stats, nextChange(key), 0);
  let key = keys[0]!;
  for (let timeMs = 1; timeMs <= 200; timeMs++) {
    // A cache is hit only while one key has several turns in a row.
    if (random.below(4) === 0) key = keys[random.below(keys.length)]!;
    const record = step(key.stats, nextChange(key), timeMs);
    for (const [, verdict] of record.matchAll(/"verdict":"(\w+)"/g)) verdicts.add(verdict!);
    // A snapshot writes the other phase through the same caches.
    if (random.below(10) === 0) expect(model.estimates(key.stats).otherPhases).toHaveLength(1);
  }
  expect([...verdicts]).toEqual(expect.arrayContaining(['undecided', 'better', 'worse']));
});

test('an arm that comes and goes changes the comparisons of those that stand still', () => {
  const { model, step } = twins(experiment(metrics));
  const random = new Random(1);
  const stats = model.empty();
  for (let i = 0; i < 600; i++) model.observe(stats, { before: null, after: standing('AC'[i % 2]!, '', random) }, 0);
  const alone = recordOf(model, stats);
  // D leaves C at its place, and B takes it.
  for (const arm of ['D', 'B']) {
    const unit = standing(arm, '', random);
    step(stats, { before: null, after: unit }, 1);
    expect(step(stats, { before: unit, after: null }, 2)).toBe(alone);
  }
});
