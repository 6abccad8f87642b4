import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/load.js';
import { topicsOf } from '../../src/config/topics.js';
import { definitionHash } from '../../src/config/models.js';

const configOf = (models: string) => parseConfig(`name: x\nmodels: { ${models} }`, 'c.yaml');
const modelOf = (settings: string) => configOf(`m: { ${settings} }`).models.m;

test('a name and a model are enough', () => {
  const config = configOf('m: { type: beta, value: v }');
  expect(config.models.m).toEqual({
    type: 'beta',
    value: 'v',
    score: false,
    level: 0.95,
    prior: { alpha: 1, beta: 1 },
  });
  expect(topicsOf(config)).toMatchObject({ inputs: [], predictions: 'x.predictions', rejects: 'x.rejects' });
});

test('codes and large ids keep their digits', () => {
  const ids = ['058875', '9007199254740993', '-9007199254740993'];
  expect(modelOf(`type: dirichlet, value: v, where: { id: [${ids}, 0, -7] }, categories: [${ids}, 7]`)).toMatchObject({
    where: { id: [...ids, 0, -7] },
    categories: [...ids, '7'],
  });
});

test('as many models as are allowed can share settings through an alias', () => {
  const others = Array.from({ length: 199 }, (_, i) => `m${i}: { <<: *base, value: v${i} }`);
  const { models } = configOf(`base: &base { type: beta, key: k, value: v }, ${others.join(', ')}`);
  expect(models.m198).toEqual({ ...models.base, value: 'v198' });
});

describe('the definition hash', () => {
  const hash = (settings: string) => definitionHash(modelOf(settings));

  test('never changes, because it is stored', () => {
    expect(hash('type: beta, where: { at_bat: true }, key: batter_id, value: hit')).toBe('900a0881362f7d22');
  });

  test('differs between any two definitions', () => {
    const variants = {
      beta: ['', 'key: a', 'key: b', 'key: [a, b]', 'key: [b, a]', 'trials: t', 'where: { a: 1 }', 'where: { a: "1" }'],
      dirichlet: ['', 'categories: [a, b]', 'categories: [b, a]', 'categories: [a, b], other: a', 'other: a'],
      gaussian: ['', 'transform: log', 'where: { level: 1 }', 'where: { level: 2 }'],
    };
    const definitions = Object.entries(variants).flatMap(([type, settings]) =>
      ['v', 'w'].flatMap((value) => settings.map((more) => `type: ${type}, value: ${value}, ${more}`)),
    );
    expect(new Set(definitions.map(hash)).size).toBe(definitions.length);
  });

  test.each([
    ['type: beta, value: v', 'type: beta, value: v, prior: { alpha: 2, beta: 3 }, level: 0.5, label: name'],
    ['type: dirichlet, value: v', 'type: dirichlet, value: v, prior: { alpha: 2 }'],
    ['type: gaussian, value: v', 'type: gaussian, value: v, noiseSd: 2, prior: { mean: 0, sd: 1 }'],
    ['type: beta, value: { a: 1, b: 2 }, key: k', 'key: [k], value: { b: [2], a: 1 }, type: beta'],
  ])('is the same for { %s } and { %s }', (one, another) => expect(hash(another)).toBe(hash(one)));
});
