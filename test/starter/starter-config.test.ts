import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { starterConfig } from '../../src/starter/starter-config.js';

test('a model that is numbered to tell it from another does not take the name of a third', () => {
  const events = [true, false].map((flag) => ({ won_3: flag, home: { won: flag }, away: { won: !flag } }));
  const { models } = parse(starterConfig({ events, envelope: undefined, fault: undefined }, 'games.jsonl', false));
  expect(models).toMatchObject({ won_3: { value: 'won_3' }, won: { value: 'home.won' }, won_4: { value: 'away.won' } });
});
