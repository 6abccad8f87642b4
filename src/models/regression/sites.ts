import { addProducts, addPull, INTERCEPT, withPlace } from '../../math/regression/cross-products.js';
import { scaleWide, type Wide } from '../../math/regression/wide.js';
import { type Codec, numbersCodec } from '../model.js';
import type { CrossProducts } from './summation.js';
import { termsCodec, widthOf } from './terms.js';

/** An example, and what stands in for its log likelihood: pull × f − precision × f² / 2, where f is its fitted value. */
export interface Site {
  row: number[];
  /** Less than 1 once it has faded. */
  weight: number;
  precision: number;
  pull: number;
}

/** The cross-products are those of all the key's sites. */
export interface Sites extends CrossProducts {
  n: number;
  weight: number;
  /** With a half-life, the latest time that the key has seen. */
  clockMs: number;
  /** The sites that may yet be revised. */
  held: Site[];
  /** How many of them came since the last revision. */
  unrevised: number;
  /** The cross-products of the others. It is kept only while some are held. */
  settled: Wide;
}

export function addSite(sums: Wide, { row, weight, precision, pull }: Site): void {
  addProducts(sums, row, weight * precision, INTERCEPT);
  addPull(sums, row, weight * pull);
}

/** Makes the cross-products anew, after the held sites have changed. */
export function resum(sites: Sites): void {
  sites.sums = sites.settled.slice();
  for (const site of sites.held) addSite(sites.sums, site);
}

/** Makes room for a term that has just been added. */
export function grow(sites: Sites, place: number): void {
  const grown = (sums: Wide): Wide => withPlace(sums, widthOf(sites.terms), place, () => [0, 0]);
  sites.sums = grown(sites.sums);
  if (sites.held.length > 0) sites.settled = grown(sites.settled);
  for (const { row } of sites.held) row.splice(place, 0, 0);
}

export function fade(sites: Sites, factor: number): void {
  sites.weight *= factor;
  scaleWide(sites.sums, factor);
  scaleWide(sites.settled, factor);
  for (const site of sites.held) site.weight *= factor;
}

export const sitesCodec: Codec<Sites> = {
  write(sites, out) {
    out.varint(sites.n).number(sites.weight).number(sites.clockMs);
    termsCodec.write(sites.terms, out);
    numbersCodec.write(sites.sums, out);
    numbersCodec.write(sites.settled, out);
    out.varint(sites.unrevised).varint(sites.held.length);
    for (const { row, weight, precision, pull } of sites.held) {
      numbersCodec.write(row, out);
      out.number(weight).number(precision).number(pull);
    }
  },
  read: (from) => ({
    n: from.varint(),
    weight: from.number(),
    clockMs: from.number(),
    terms: termsCodec.read(from),
    sums: numbersCodec.read(from),
    settled: numbersCodec.read(from),
    unrevised: from.varint(),
    held: Array.from({ length: from.varint() }, () => ({
      row: numbersCodec.read(from),
      weight: from.number(),
      precision: from.number(),
      pull: from.number(),
    })),
  }),
};
