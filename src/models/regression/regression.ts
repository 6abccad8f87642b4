import type { Fragment } from '../../bytes/fragment.js';
import { type JsonWriter, memberName } from '../../bytes/json-writer.js';
import { Kind } from '../../fields/field.js';
import { Selection } from '../../fields/selection.js';
import { memo } from '../../math/memo.js';
import { FIRST_TERM, INTERCEPT, zeros } from '../../math/regression/cross-products.js';
import type { LeastSquares } from '../../math/regression/least-squares.js';
import type { Assessment, Codec, Conditional } from '../model.js';
import { type Example, exampleCodec, inputsReader } from './examples.js';
import { type Feature, nameOf } from './settings.js';
import { type Term, widthOf } from './terms.js';

/** What a key expects of an example. */
export interface Expectation {
  predictive(): object;
  assess(value: number): Assessment | undefined;
}

interface ByCoefficient<Value> {
  intercept: Value;
  coefficients: Record<string, Value>;
}

/** What all regressions share: how they read events, answer questions and name coefficients. */
export abstract class Regression<Stats> {
  readonly observationCodec: Codec<Example>;
  readonly conditional: Conditional<Stats, Example>;
  protected readonly names: string[];
  private readonly members: ((category: string) => Fragment)[];

  constructor(private readonly features: Feature[]) {
    this.observationCodec = exampleCodec(features.length);
    this.names = features.map(nameOf);
    this.members = features.map((_, feature) =>
      memo((category: string) => memberName(this.termName({ feature, category }))),
    );
    this.conditional = {
      reader: (selection): (() => Example) => this.questionReader(selection),
      answer: (stats, question): { predictive: unknown } => this.answer(stats, question),
    };
  }

  protected abstract valueReader(selection: Selection): () => number;

  /** Undefined where the data do not determine it. */
  protected abstract expect(stats: Stats, example: Example): Expectation | undefined;

  reader(selection: Selection): () => Example {
    const value = this.valueReader(selection);
    const inputs = inputsReader(this.features, selection);
    return () => ({ value: value(), inputs: inputs() });
  }

  /** Fills the blanks for the intercept and the coefficients. */
  protected writeCoefficients(terms: Term[], fit: LeastSquares, json: JsonWriter): void {
    json.number(fit.coefficients[INTERCEPT]!).numbersByName(
      terms.map(({ feature, category }) => this.members[feature]!(category)),
      terms.map((_, at) => coefficientAt(fit, FIRST_TERM + at)),
    );
  }

  protected coefficients(terms: Term[], fit: LeastSquares): ByCoefficient<number | null> {
    return this.byCoefficient(terms, (place) => finite(coefficientAt(fit, place)));
  }

  /** For a posterior whose scale matrix is `scale`² (X'X)⁻¹, and whose intervals reach so many of its scales. */
  protected uncertainty(terms: Term[], fit: LeastSquares | undefined, scale: number, reach: number): object {
    if (!fit || !(scale > 0)) return { standardErrors: null, intervals: null };
    const errors = zeros(widthOf(terms)).map((_, place, unit) =>
      fit.kept.includes(place) ? scale * Math.hypot(...fit.whiten(unit.with(place, 1))) : NaN,
    );
    return {
      standardErrors: this.byCoefficient(terms, (place) => finite(errors[place]!)),
      intervals: this.byCoefficient(terms, (place) => around(fit.coefficients[place]!, reach * errors[place]!)),
    };
  }

  private byCoefficient<Value>(terms: Term[], valueAt: (place: number) => Value): ByCoefficient<Value> {
    return {
      intercept: valueAt(INTERCEPT),
      coefficients: Object.fromEntries(terms.map((term, at) => [this.termName(term), valueAt(FIRST_TERM + at)])),
    };
  }

  private termName({ feature, category }: Term): string {
    return category ? `${this.names[feature]}=${category}` : this.names[feature]!;
  }

  /** The value is NaN unless the question holds one of its fields. Those that features share do not count. */
  private questionReader(selection: Selection): () => Example {
    const [ofValue, ofInputs] = [new Selection(), new Selection()];
    this.valueReader(ofValue);
    inputsReader(this.features, ofInputs);
    const telling = ofValue.fields
      .filter(({ path }) => !ofInputs.fields.some((field) => field.path === path))
      .map(({ path }) => selection.field(path));
    const value = this.valueReader(selection);
    const inputs = inputsReader(this.features, selection);
    return () => ({ value: telling.some(({ kind }) => kind !== Kind.Missing) ? value() : NaN, inputs: inputs() });
  }

  private answer(stats: Stats, question: Example): { predictive: unknown; observed?: unknown } {
    const expected = this.expect(stats, question);
    const predictive = expected?.predictive() ?? null;
    if (Number.isNaN(question.value)) return { predictive };
    const seen = expected?.assess(question.value);
    return { predictive, observed: seen ? { value: seen.value, logLoss: seen.logLoss, tail: seen.tail } : null };
  }
}

export function finite(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

export function around(centre: number, reach: number): [number, number] | null {
  return Number.isFinite(centre + reach) ? [centre - reach, centre + reach] : null;
}

/** Without a prior, rows too few for their columns fit any number of ways, and picking one would mislead. */
export function isDetermined(fit: LeastSquares, terms: Term[], weight: number): boolean {
  return fit.rank > 0 && (spareWeight(weight, fit.rank) > 0 || !terms.some((_, at) => fit.isAliased(FIRST_TERM + at)));
}

/** The degrees of freedom that are left for the noise. */
export function spareWeight(weight: number, used: number): number {
  return weight - used > 1e-9 ? weight - used : 0;
}

function coefficientAt(fit: LeastSquares, place: number): number {
  return fit.isAliased(place) ? NaN : fit.coefficients[place]!;
}
