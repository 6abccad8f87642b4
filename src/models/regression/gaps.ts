import { FIRST_TERM } from '../../math/regression/cross-products.js';
import { type Codec, numbersCodec } from '../model.js';

/**
 * The unit of each place in the rows: the geometric mean of its changes from one example to the next. Unlike a
 * standard deviation, that is hardly moved by an outlier, and is 1 for a flag however rarely it is set.
 */
export interface Gaps {
  latest: number[];
  /** 0 for what has never changed. */
  typical: number[];
  /** How many changes there were, and -1 before the first value. */
  counts: number[];
}

export const gapsCodec: Codec<Gaps> = {
  write({ latest, typical, counts }, out) {
    for (const numbers of [latest, typical, counts]) numbersCodec.write(numbers, out);
  },
  read: (from) => ({
    latest: numbersCodec.read(from),
    typical: numbersCodec.read(from),
    counts: numbersCodec.read(from),
  }),
};

export function noGaps(): Gaps {
  return { latest: [0, 1], typical: [0, 0], counts: [0, 0] };
}

export function growGaps({ latest, typical, counts }: Gaps, place: number): void {
  latest.splice(place, 0, 0);
  typical.splice(place, 0, 0);
  counts.splice(place, 0, -1);
}

export function addGaps({ latest, typical, counts }: Gaps, row: readonly number[]): void {
  for (let i = FIRST_TERM; i < row.length; i++) {
    const gap = Math.abs(row[i]! - latest[i]!);
    latest[i] = row[i]!;
    if (counts[i]! < 0) counts[i] = 0;
    else if (gap > 0)
      typical[i] = ++counts[i]! === 1 ? gap : typical[i]! * Math.exp(Math.log(gap / typical[i]!) / counts[i]!);
  }
}
