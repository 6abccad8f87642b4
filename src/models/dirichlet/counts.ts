import { LIMITS } from '../../fields/limits.js';
import { Reject } from '../../fields/reject.js';
import { addExactly } from '../../math/exact-sum.js';
import type { Codec } from '../model.js';
import { COUNT_PRECISION, countOf, fixedColumns, holds, type Summation, type Sums } from '../weighted/summation.js';
import { numbersCodec } from '../model.js';
import { listedCategories, type Listing } from './settings.js';

/** A key's categories in the order it met them, and the count of each. */
export interface Counts {
  names: string[];
  counts: number[];
}

export const countsCodec: Codec<Counts> = {
  write({ names, counts }, out) {
    out.varint(names.length);
    names.forEach((name, i) => out.text(name).number(counts[i]!));
  },
  read(from) {
    const stats: Counts = { names: [], counts: [] };
    for (let left = from.varint(); left > 0; left--) {
      stats.names.push(from.text());
      stats.counts.push(from.number());
    }
    return stats;
  },
};

export function noCounts(settings: Listing): Counts {
  const names = listedCategories(settings);
  return { names, counts: names.map(() => 0) };
}

/** The category that a value counts in: its own, or `other` once the key has no room. */
export function categoryFor({ names }: Counts, name: string, other: string | undefined): string | undefined {
  return names.length < LIMITS.categories || names.includes(name) ? name : other;
}

/** Where a value counts. A new category is added. */
export function admit(stats: Counts, name: string, other: string | undefined): number {
  const { names, counts } = stats;
  const place = names.indexOf(name);
  if (place >= 0) return place;
  if (names.length < LIMITS.categories) {
    counts.push(0);
    return names.push(name) - 1;
  }
  if (other !== undefined) return names.indexOf(other);
  const advice = 'set other, to count further ones together';
  throw new Reject(
    'over-limit',
    `"${name}" is new to a key that already has ${LIMITS.categories} categories; ${advice}`,
  );
}

function removeAt({ columns }: Sums, place: number, weight: number): boolean {
  const isHeld = holds(columns[place]!, weight);
  if (isHeld) addExactly(columns[place]!, -weight);
  return isHeld;
}

function countsOf({ columns }: Sums, unit: number): number[] {
  return columns.map((column) => countOf(column, unit));
}

export function listedSummation(width: number): Summation<number, number[]> {
  return {
    ...fixedColumns(width),
    ...COUNT_PRECISION,
    size: () => 1,
    add: ({ columns }, place, weight) => addExactly(columns[place]!, weight),
    remove: removeAt,
    stats: countsOf,
  };
}

/** The plain counts are kept too, since they tell when a category has been wholly taken back. */
interface NamedSums extends Sums {
  plain: Counts;
}

export function discoveredSummation(settings: Listing): Summation<string, Counts, NamedSums> {
  const { other } = settings;
  return {
    ...COUNT_PRECISION,
    codec: {
      write({ plain, columns }, out) {
        countsCodec.write(plain, out);
        for (const column of columns) numbersCodec.write(column, out);
      },
      read(from) {
        const plain = countsCodec.read(from);
        return { plain, columns: plain.names.map(() => numbersCodec.read(from)) };
      },
    },
    empty() {
      const plain = noCounts(settings);
      return { plain, columns: plain.names.map(() => []) };
    },
    size: () => 1,
    admit: ({ plain, columns }, name) => void (columns[admit(plain, name, other)] ??= []),
    add({ plain, columns }, name, weight) {
      const place = admit(plain, name, other);
      plain.counts[place]!++;
      addExactly(columns[place]!, weight);
    },
    remove(sums, name, weight) {
      const { names, counts } = sums.plain;
      // A value that the key does not know came while it was full.
      const place = names.indexOf(other === undefined || names.includes(name) ? name : other);
      if (place < 0 || counts[place] === 0 || !removeAt(sums, place, weight)) return false;
      if (--counts[place]! > 0) return true;
      if (names[place] === other) sums.columns[place] = [];
      else for (const list of [names, counts, sums.columns]) list.splice(place, 1);
      return true;
    },
    stats: (sums, unit) => ({ names: sums.plain.names, counts: countsOf(sums, unit) }),
  };
}
