import { expect, test } from 'vitest';
import { density } from '../../src/dashboard/families/density.js';
import { familyOf } from '../../src/dashboard/families/index.js';
import { scalar } from '../../src/dashboard/families/scalar/index.js';
import type { Snapshot } from '../../src/server/replies.js';

const snapshot = (members: Partial<Snapshot>): Snapshot => ({
  ...{ model: 'waits', key: 'home', label: null, seq: 1, time: null, n: 1 },
  ...{ prior: null, mle: null, map: null, mean: null, posterior: null, predictive: null },
  ...members,
});
const normal = { family: 'normal', mean: 10, sd: 2 };

test('a model is drawn by its posterior, and a density by its predictive', () => {
  expect(familyOf([snapshot({}), snapshot({ posterior: normal })])).toBe(scalar);
  expect(familyOf([snapshot({ predictive: { family: 'kernel-density' } })])).toBe(density);
});

test('a model of your own that has only a normal predictive still has a leaderboard', () => {
  const rows = [snapshot({ predictive: normal })];
  expect(familyOf(rows).columns(rows)).toEqual([]);
});
