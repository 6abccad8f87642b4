import type { ByteReader } from '../../bytes/reader.js';
import type { ByteWriter } from '../../bytes/writer.js';
import { addExactly, addMultiple, addProduct, compact, type ExactSum, rounded } from '../../math/exact-sum.js';
import { numbersCodec } from '../model.js';

/** Which sums a sample needs. */
export interface SampleLayout {
  isAmount: boolean;
  hasCovariate: boolean;
}

/** A sample in ordinary numbers. A spread is a sum of squared deviations from the mean. */
export interface Summary {
  readonly units: number;
  readonly total: number;
  /** NaN with no units. */
  readonly mean: number;
  readonly spread: number;
  /** The sums of the values' sizes, and of their squares. */
  readonly sizes: number;
  readonly squares: number;
  readonly covariateMean: number;
  readonly covariateSpread: number;
  /** The sum of the products of the value's and the covariate's deviations. */
  readonly jointSpread: number;
}

/** An amount keeps its values, their squares and their sizes. A covariate keeps itself, its squares and products. */
const COLUMNS = 3;

/** The values of one metric over some units. The sums are exact, so a value that is taken back leaves no trace. */
export class Sample {
  #summary: Summary | undefined;

  private constructor(
    public units: number,
    /** For a rate. */
    public conversions: number,
    private readonly amounts: ExactSum[] | null,
    private readonly covariates: ExactSum[] | null,
  ) {}

  static empty({ isAmount, hasCovariate }: SampleLayout): Sample {
    return new Sample(0, 0, isAmount ? [[], [], []] : null, hasCovariate ? [[], [], []] : null);
  }

  static read({ isAmount, hasCovariate }: SampleLayout, from: ByteReader): Sample {
    return new Sample(
      from.varint(),
      isAmount ? 0 : from.varint(),
      isAmount ? readSums(from) : null,
      hasCovariate ? readSums(from) : null,
    );
  }

  write(out: ByteWriter): void {
    out.varint(this.units);
    if (this.amounts) writeSums(this.amounts, out);
    else out.varint(this.conversions);
    if (this.covariates) writeSums(this.covariates, out);
  }

  /** A sign of -1 takes the unit back. */
  add(value: number, covariate: number, sign: 1 | -1): void {
    this.#summary = undefined;
    this.units += sign;
    if (!this.amounts) this.conversions += sign * value;
    else if (value !== 0) addToSums(this.amounts, sign * value, value, Math.sign(value));
    if (this.covariates && covariate !== 0) addToSums(this.covariates, sign * covariate, covariate, value);
  }

  get isRate(): boolean {
    return !this.amounts;
  }

  /** The same object until the sample changes, and never altered. What is cached about a sample goes by its identity. */
  get summary(): Summary {
    return (this.#summary ??= this.summarise());
  }

  private summarise(): Summary {
    const { units, conversions, amounts, covariates } = this;
    const total = amounts ? rounded(amounts[0]!) : conversions;
    const spread = amounts
      ? jointSpread(units, amounts[0]!, amounts[0]!, amounts[1]!)
      : (conversions * (units - conversions)) / units;
    return {
      units,
      total,
      mean: units > 0 ? total / units : NaN,
      spread: Math.max(spread, 0),
      sizes: amounts ? rounded(amounts[2]!) : conversions,
      squares: amounts ? rounded(amounts[1]!) : conversions,
      covariateMean: covariates ? rounded(covariates[0]!) / units : 0,
      covariateSpread: covariates ? Math.max(jointSpread(units, covariates[0]!, covariates[0]!, covariates[1]!), 0) : 0,
      jointSpread: covariates ? jointSpread(units, covariates[0]!, amounts?.[0] ?? [conversions], covariates[2]!) : 0,
    };
  }
}

function readSums(from: ByteReader): ExactSum[] {
  return [numbersCodec.read(from), numbersCodec.read(from), numbersCodec.read(from)];
}

function writeSums(sums: ExactSum[], out: ByteWriter): void {
  for (let i = 0; i < COLUMNS; i++) numbersCodec.write(sums[i]!, out);
}

/** Adds a term, and its products with two factors. */
function addToSums(sums: ExactSum[], term: number, first: number, second: number): void {
  addExactly(sums[0]!, term);
  addProduct(sums[1]!, term, first);
  addProduct(sums[2]!, term, second);
  for (let i = 0; i < COLUMNS; i++) compact(sums[i]!, Infinity, 0);
}

/** The sum of (x - mean x)(y - mean y). Where most of it cancels, the subtraction is done exactly. */
function jointSpread(count: number, xs: ExactSum, ys: ExactSum, products: ExactSum): number {
  const raw = rounded(products);
  const quick = raw - (rounded(xs) * rounded(ys)) / count;
  if (8 * Math.abs(quick) >= Math.abs(raw)) return quick;
  const scaled: ExactSum = [];
  addMultiple(scaled, products, count);
  for (const part of xs) addMultiple(scaled, ys, -part);
  return rounded(scaled) / count;
}
