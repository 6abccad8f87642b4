// Which fields are the time, the id and the key. Names count for as much as values here.
import { isDayNumber } from '../events/files/day-number.js';
import { isUsual, type Profile } from './profile.js';

const TIME_NAME = /\b(ts|time|timestamp|datetime|date|at|created|occurred)\b/;
const DATE_NAME = /\b(ts|timestamp|datetime|date)$/;
const ID_NAME = /^(id|uuid|(event|message|record) (id|uuid))$/;
const CODE_NAME = /\b(id|uuid|no|number|code|zip|index|seq)$|^\w+id$|^unnamed/;
const ARM_NAME = /\b(variant|variation|arm|policy|version|group|treatment|bucket)\b/;
const ENTITY_NAME = /\b(id|name|team|player|page|route|path|host|service|product|item|store|station|device)\b/;
const LABEL_NAME = /(name|title|label)$/;
/** Below this an epoch in seconds is before 1973, and the number is likely something else. */
const EPOCH_MIN = 1e8;

export interface Roles {
  time: Profile | undefined;
  id: Profile | undefined;
  key: Profile | undefined;
  label: Profile | undefined;
  /** Fields that could be the key too. */
  otherKeys: Profile[];
}

/** The last part of a path, as lower-case words. */
export function wordsOf({ path }: Profile): string {
  return path
    .replace(/^.*\.(?=.)/, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim()
    .toLowerCase();
}

/** Whether a field's values name things, though they may be numbers. */
export function isCode(field: Profile): boolean {
  return CODE_NAME.test(wordsOf(field)) && !/(pa|val|\bb|sol|liqu|hum)id$/.test(wordsOf(field));
}

export function isTime(field: Profile): boolean {
  if (field.kind !== 'number') return field.kind === 'date';
  const isEpoch = TIME_NAME.test(wordsOf(field)) && field.numbers.every((value) => !(value < EPOCH_MIN));
  return isEpoch || holdsDayNumbers(field);
}

export function holdsDayNumbers(field: Profile): boolean {
  const given = field.numbers.filter(Number.isFinite);
  return field.kind === 'number' && DATE_NAME.test(wordsOf(field)) && given.every(isDayNumber);
}

/** Ids are all but unique, unless the events are changes to rows. */
export function rolesOf(fields: Profile[], idsRepeat: boolean): Roles {
  const usual = fields.filter(isUsual);
  const time = best(usual.filter(isTime), (field) => Number(TIME_NAME.test(wordsOf(field))));
  const id = usual.find(
    (field) => ID_NAME.test(wordsOf(field)) && (idsRepeat || field.distinct >= 0.99 * field.values.length),
  );
  const keys = usual.filter((field) => field !== id && !isTime(field) && keyMerit(field) > 0);
  const key = best(keys, keyMerit);
  const label = key && usual.find((field) => field !== key && LABEL_NAME.test(wordsOf(field)) && canLabel(field, key));
  return { time, id, key, label, otherKeys: keys.filter((field) => field !== key && field !== label) };
}

/** A key is met again and again, unless each row of the file sums one up. */
function keyMerit(field: Profile): number {
  const { kind, distinct, present } = field;
  const words = wordsOf(field);
  if (distinct < 2) return 0;
  if (distinct > 0.7 * present && present > 10)
    return kind === 'text' && distinct === present && LABEL_NAME.test(words) ? 1 : 0;
  if (ARM_NAME.test(words) && distinct <= 10) return 4;
  if (kind !== 'text' && !isCode(field)) return 0;
  return ENTITY_NAME.test(words) || isCode(field) ? 3 : distinct > 2 || present <= 10 ? 2 : 0;
}

/** Whether each key goes with one value of the field, and most have their own. */
function canLabel(field: Profile, key: Profile): boolean {
  const pairs = new Set(key.values.map((value, i) => JSON.stringify([value, field.values[i]])));
  return pairs.size <= 1.02 * key.distinct && field.distinct >= 0.8 * key.distinct;
}

/** The first of those with the most merit. */
function best(fields: Profile[], merit: (field: Profile) => number): Profile | undefined {
  return fields.toSorted((a, b) => merit(b) - merit(a))[0];
}
