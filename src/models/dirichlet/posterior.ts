import type { Fragment } from '../../bytes/fragment.js';
import { BLANK, type JsonWriter, Template } from '../../bytes/json-writer.js';
import { dirichletMode } from '../../math/dirichlet.js';
import { sum } from '../../math/sum.js';
import type { Estimates } from '../model.js';

const RECORD = new Template({
  posterior: { family: 'dirichlet', alpha: BLANK },
  predictive: { family: 'categorical', p: BLANK },
});

export function writePrediction(names: readonly Fragment[], alphas: readonly number[], json: JsonWriter): void {
  json.begin(RECORD).numbersByName(names, alphas).sharesByName(names, alphas, sum(alphas));
}

export function estimate(names: readonly string[], counts: number[], alphas: number[], prior: unknown): Estimates {
  const byName = (values: number[] | null): object | null =>
    values && Object.fromEntries(names.map((name, i) => [name, values[i]]));
  const n = sum(counts);
  return {
    prior,
    mle: byName(n > 0 ? counts.map((count) => count / n) : null),
    map: byName(dirichletMode(alphas)),
    mean: null,
  };
}
