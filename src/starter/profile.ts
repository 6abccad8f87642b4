import { markShownBy, plainNumber } from '../events/files/table/decimal.js';
import { WrittenDate } from '../events/files/written-date.js';
import { Field, Kind, parseDecimal } from '../fields/field.js';
import { parseSpelledTime } from '../fields/spelled-time.js';
import { Span } from '../bytes/span.js';

const DEPTH_MAX = 8;
const FIELDS_MAX = 500;
/** The share of a field's values that must be of a kind. The rest are taken for slips. */
const MOSTLY = 0.9;
/** The share of events that must have a field. With fewer, it belongs to some kinds of event only. */
const USUAL = 0.9;
const NO_VALUE = /^(na|n\/a|#n\/a|nan|null|none|-)$/i;

export type Event = Record<string, unknown>;

/** What a sample holds at one field. */
export interface Profile {
  path: string;
  kind: 'boolean' | 'number' | 'date' | 'text';
  /** As text, one for each event, and undefined where it has none. */
  values: (string | undefined)[];
  /** Likewise, and NaN where it has no number. */
  numbers: number[];
  /** How many events have a value, and how many different ones there are. */
  present: number;
  distinct: number;
}

/** Every value of an event by its path. The items of arrays are left out. */
export function* leavesOf(value: unknown, path = '', depth = 0): Generator<[path: string, value: unknown]> {
  if (!isEvent(value)) yield [path, value];
  else if (depth < DEPTH_MAX)
    for (const [name, member] of Object.entries(value))
      if (name) yield* leavesOf(member, path ? `${path}.${name}` : name, depth + 1);
}

export function isEvent(value: unknown): value is Event {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether nearly every event has the field. */
export function isUsual({ present, values }: Profile): boolean {
  return present >= USUAL * values.length;
}

/** The fields of a sample, in the order that they first appear. */
export function profilesOf(events: Event[]): Profile[] {
  const columns = new Map<string, Profile['values']>();
  events.forEach((event, i) => {
    for (const [path, value] of leavesOf(event)) {
      const text = isScalar(value) ? String(value) : '';
      if (text === '' || NO_VALUE.test(text)) continue;
      if (!columns.has(path) && columns.size < FIELDS_MAX)
        columns.set(path, new Array<undefined>(events.length).fill(undefined));
      if (columns.has(path)) columns.get(path)![i] = text;
    }
  });
  return [...columns].map(([path, values]) => profileOf(path, values));
}

function profileOf(path: string, values: Profile['values']): Profile {
  const texts = values.filter((value) => value !== undefined);
  const distinct = [...new Set(texts)];
  const mark = distinct.map(markShownBy).find(Boolean) ?? '.';
  // A leading zero makes a code.
  const numberOf = (text = ''): number => (/^0\d/.test(text) ? NaN : parseDecimal(plainNumber(text, mark)));
  const spread = texts.filter((_, i) => i % Math.ceil(texts.length / 200) === 0);
  const mostly = (fits: (text: string) => unknown): boolean => spread.filter(fits).length >= MOSTLY * spread.length;

  const isNumber = mostly((text) => Number.isFinite(numberOf(text)));
  const isFlag = isNumber ? distinct.every(isBoolean) : mostly(isBoolean) && distinct.length <= 10;
  const kind = isFlag ? 'boolean' : isNumber ? 'number' : mostly(isDate) ? 'date' : 'text';
  return { path, kind, values, numbers: values.map(numberOf), present: texts.length, distinct: distinct.length };
}

function isBoolean(text: string): boolean {
  const field = new Field('');
  const { bytes, start, end } = Span.of(JSON.stringify(text).slice(1, -1));
  field.set(bytes, start, end).kind = Kind.Text;
  return field.tryBoolean() !== undefined;
}

function isDate(text: string): boolean {
  return (
    /\d\D+\d/.test(text) && (WrittenDate.read(text) !== undefined || parseSpelledTime(text, undefined) > -Infinity)
  );
}

function isScalar(value: unknown): value is string | number | boolean {
  return typeof value !== 'object';
}
