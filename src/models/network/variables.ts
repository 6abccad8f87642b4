import type { Field } from '../../fields/field.js';
import type { FieldSetting } from '../../fields/settings.js';
import { readCategory } from '../values.js';
import type { Parents } from './structure.js';

export interface Variable {
  name: string;
  field: FieldSetting;
  /** Only if the config lists them. */
  states: string[] | undefined;
}

type ByName = Record<string, string[]>;

/** A variable may be called `constructor`, which every object seems to have. */
export function own<Value>(record: Record<string, Value> | undefined, name: string): Value | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

export function variablesOf(settings: {
  variables: (string | { name?: string | undefined; expr: string })[];
  states?: ByName | undefined;
}): Variable[] {
  return settings.variables.map((field) => {
    const name = typeof field === 'string' ? field : (field.name ?? field.expr);
    return { name, field, states: own(settings.states, name) };
  });
}

export function placeOf(variables: readonly Variable[], name: string): number {
  return variables.findIndex((variable) => variable.name === name);
}

/** From a config's `{ CHILD: [PARENT] }`. */
export function numbered(variables: readonly Variable[], parents: ByName | undefined): Parents {
  return variables.map(({ name }) => (own(parents, name) ?? []).map((parent) => placeOf(variables, parent)));
}

export function readState(field: Field, { states }: Variable): string {
  if (!states) return readCategory(field);
  const name = field.text();
  if (states.includes(name)) return name;
  // A spreadsheet saves true as TRUE.
  const flag = field.tryBoolean()?.toString();
  return flag && states.includes(flag) ? flag : field.fail('unknown-category', `one of: ${listOf(states)}`);
}

export function listOf(names: readonly string[]): string {
  return names.slice(0, 12).join(', ') + (names.length > 12 ? ', …' : '');
}

export function byName<Value>(names: readonly string[], values: readonly Value[]): Record<string, Value> {
  return Object.fromEntries(names.map((name, i) => [name, values[i]!]));
}

/** A whole event as the `value` of what was observed. */
export function nameOfEvent(states: readonly string[]): string {
  return states.join('|');
}
