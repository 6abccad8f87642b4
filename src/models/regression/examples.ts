import type { Field } from '../../fields/field.js';
import { LIMITS } from '../../fields/limits.js';
import type { Selection } from '../../fields/selection.js';
import type { FieldSetting } from '../../fields/settings.js';
import type { Codec } from '../model.js';
import { readAmount, readCategory } from '../values.js';
import type { Feature } from './settings.js';

/** What an event holds for each feature: a number, or a category's name. */
export type Inputs = (number | string)[];

/** One observation of a regression. A success is 1, and a failure 0. */
export interface Example {
  value: number;
  inputs: Inputs;
}

/** How exports say that a number is not there. */
const NO_NUMBER = /^\s*([-+]?(nan|inf|infinity)|na|#?n\/a|null)\s*$/i;
const TRUTH = /^(true|false)$/i;

export function inputsReader(features: Feature[], selection: Selection): () => Inputs {
  const readers = features.map((feature) => {
    const as = typeof feature === 'string' ? undefined : feature.as;
    const source = typeof feature !== 'string' && 'field' in feature ? feature.field : feature;
    if (as === 'number') return numberReader(source, selection);
    const field = as === 'category' ? selection.field(source) : selection.numberField(source);
    return as === 'category' ? (): string => readCategory(field) : (): number | string => readEither(field);
  });
  return () => readers.map((read) => read());
}

export function numberReader(setting: FieldSetting, selection: Selection): () => number {
  const field = selection.numberField(setting);
  return () => readNumber(field);
}

/** A number too small to square counts as 0. */
function readNumber(field: Field): number {
  const value = readAmount(field);
  return Math.abs(value) < 1 / LIMITS.magnitude ? 0 : value;
}

/** A table's cells are all text, so a value's spelling decides, and never its type in JSON. */
function readEither(field: Field): number | string {
  if (!Number.isNaN(field.tryNumber())) return readNumber(field);
  const text = readCategory(field);
  if (NO_NUMBER.test(text)) field.fail('wrong-type', 'a finite number, unless the feature has as: category');
  return TRUTH.test(text) ? Number(field.boolean()) : text;
}

/** Each input is text, which is empty where a number follows. */
export function exampleCodec(featureCount: number): Codec<Example> {
  return {
    write({ value, inputs }, out) {
      out.number(value);
      for (const input of inputs) {
        if (typeof input === 'string') out.text(input);
        else out.byte(0).number(input);
      }
    },
    read(from) {
      const example: Example = { value: from.number(), inputs: [] };
      for (let i = 0; i < featureCount; i++) example.inputs.push(from.text() || from.number());
      return example;
    },
  };
}
