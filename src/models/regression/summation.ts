import { addProduct, type ExactSum, productError } from '../../math/exact-sum.js';
import { cell, cellsOf, FIRST_TERM, withoutPlace, withPlace, zeros } from '../../math/regression/cross-products.js';
import { addWide, scaleWide, type Wide } from '../../math/regression/wide.js';
import { holds, type Summation, type Sums } from '../weighted/summation.js';
import { numbersCodec } from '../model.js';
import type { Example } from './examples.js';
import { admit, rowOf, type Term, termsCodec, widthOf } from './terms.js';

/** Allows for the rounding of a weighted square. */
const SLACK = 1 - 4 * Number.EPSILON;

/** All that least squares needs of a key's examples. */
export interface CrossProducts {
  terms: Term[];
  sums: Wide;
}

/** The columns are the cells of the cross-products. */
interface ExactProducts extends Sums {
  terms: Term[];
  /** How many examples have each term, which tells when it has been wholly taken back. */
  uses: number[];
}

export function noProducts(): CrossProducts {
  return { terms: [], sums: zeros(2 * cellsOf(FIRST_TERM)) };
}

function add({ columns }: ExactProducts, row: number[], weight: number): void {
  for (let i = 0; i < row.length; i++) {
    if (row[i] === 0) continue;
    const high = weight * row[i]!;
    const low = productError(weight, row[i]!);
    for (let j = 0; j <= i; j++) {
      const sum = columns[cell(i, j) / 2]!;
      if (low !== 0) addProduct(sum, low, row[j]!);
      addProduct(sum, high, row[j]!);
    }
  }
}

function countUses({ terms, uses }: ExactProducts, { inputs }: Example, change: number): void {
  terms.forEach(({ feature, category }, at) => {
    if (category ? inputs[feature] === category : typeof inputs[feature] === 'number') uses[at]! += change;
  });
}

function dropUnused(kept: ExactProducts): void {
  for (let at; (at = kept.uses.indexOf(0)) >= 0;) {
    kept.terms.splice(at, 1);
    kept.uses.splice(at, 1);
    kept.columns = withoutPlace(kept.columns, FIRST_TERM + at);
  }
}

function widened(columns: ExactSum[]): Wide {
  const sums = zeros(2 * columns.length);
  for (let i = 0; i < columns.length; i++) for (const part of columns[i]!) addWide(sums, 2 * i, part, 0);
  return sums;
}

export function productSummation(names: string[]): Summation<Example, CrossProducts, ExactProducts> {
  return {
    parts: 2,
    floor: 2 ** -1000,
    codec: {
      write({ terms, uses, columns }, out) {
        termsCodec.write(terms, out);
        for (const count of uses) out.varint(count);
        for (const column of columns) numbersCodec.write(column, out);
      },
      read(from) {
        const terms = termsCodec.read(from);
        const uses = terms.map(() => from.varint());
        return { terms, uses, columns: zeros(cellsOf(widthOf(terms))).map(() => numbersCodec.read(from)) };
      },
    },
    empty: () => ({ terms: [], uses: [], columns: zeros(cellsOf(FIRST_TERM)).map(() => []) }),
    size: () => 1,
    admit(kept, example) {
      admit(kept.terms, example, names, (place) => {
        kept.uses.splice(place - FIRST_TERM, 0, 0);
        kept.columns = withPlace(kept.columns, widthOf(kept.terms), place, () => [[]]);
      });
    },
    add(kept, example, weight) {
      add(kept, rowOf(kept.terms, example).row, weight);
      countUses(kept, example, 1);
    },
    remove(kept, example, weight) {
      const { row, unknown } = rowOf(kept.terms, example);
      if (unknown.length > 0 || !row.every((x, i) => holds(kept.columns[cell(i, i) / 2]!, weight * x * x * SLACK)))
        return false;
      add(kept, row, -weight);
      countUses(kept, example, -1);
      dropUnused(kept);
      return true;
    },
    stats({ terms, columns }, unit) {
      if (unit === Infinity) return noProducts();
      const sums = widened(columns);
      if (unit !== 1) scaleWide(sums, 1 / unit);
      return { terms, sums };
    },
  };
}
