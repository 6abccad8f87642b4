import { addProduct, type ExactSum, rounded } from '../../math/exact-sum.js';
import { type Codec, numbersCodec } from '../model.js';

export interface Sums {
  columns: ExactSum[];
}

/** A model's statistics as weighted sums over its observations, which is what lets them fade and be taken back. */
export interface Summation<Observation = unknown, Stats = unknown, Kept extends Sums = Sums> {
  readonly codec: Codec<Kept>;
  /** How many doubles of each sum are enough where nothing is taken back. */
  readonly parts: number;
  /** What has faded below this is dropped, which bounds the size of a sum. */
  readonly floor: number;
  empty(): Kept;
  /** What an observation adds to `n`. */
  size(observation: Observation): number;
  /** Makes room for an observation that is about to be added, or throws a Reject. */
  admit?(sums: Kept, observation: Observation): void;
  add(sums: Kept, observation: Observation, weight: number): void;
  /** False, with nothing changed, if the sums cannot hold this observation. */
  remove(sums: Kept, observation: Observation, weight: number): boolean;
  /** The ordinary statistics, in which a weight of `unit` counts as one observation. */
  stats(sums: Kept, unit: number): Stats;
}

/** Far above all that the floor can have dropped, and far below anything that could show in a posterior. */
export const NEGLIGIBLE = 2 ** -96;

/** For sums of whole numbers. */
export const COUNT_PRECISION = { parts: 1, floor: 2 ** -120 };

export function fixedColumns(width: number): Pick<Summation, 'codec' | 'empty'> {
  return {
    empty: () => ({ columns: Array.from({ length: width }, () => []) }),
    codec: {
      write({ columns }, out) {
        for (let i = 0; i < width; i++) numbersCodec.write(columns[i]!, out);
      },
      read(from) {
        const columns = new Array<ExactSum>(width);
        for (let i = 0; i < width; i++) columns[i] = numbersCodec.read(from);
        return { columns };
      },
    },
  };
}

/** Whether this much can be taken from a count. */
export function holds(count: ExactSum, amount: number): boolean {
  return rounded(count) + NEGLIGIBLE >= amount * (1 - 2 * Number.EPSILON);
}

export function countOf(count: ExactSum, unit: number): number {
  const value = rounded(count) / unit;
  return value > NEGLIGIBLE ? value : 0;
}

/** For statistics that are two counts, to each of which an observation adds a whole number. */
export function pairOfCounts<Observation, Stats>(terms: {
  size: (observation: Observation) => number;
  first: (observation: Observation) => number;
  second: (observation: Observation) => number;
  stats: (first: number, second: number) => Stats;
}): Summation<Observation, Stats> {
  const { size, first, second, stats } = terms;
  function add({ columns }: Sums, observation: Observation, weight: number): void {
    addProduct(columns[0]!, weight, first(observation));
    addProduct(columns[1]!, weight, second(observation));
  }
  return {
    ...fixedColumns(2),
    ...COUNT_PRECISION,
    size,
    add,
    remove(sums, observation, weight) {
      const { columns } = sums;
      const isHeld =
        holds(columns[0]!, weight * first(observation)) && holds(columns[1]!, weight * second(observation));
      if (isHeld) add(sums, observation, -weight);
      return isHeld;
    },
    stats: ({ columns }, unit) => stats(countOf(columns[0]!, unit), countOf(columns[1]!, unit)),
  };
}
