import { BLANK, type JsonWriter, Template } from '../../bytes/json-writer.js';
import type { Selection } from '../../fields/selection.js';
import type { Distribution } from '../../math/continuous.js';
import { addToMoments, type Moments, noMoments } from '../../math/moments.js';
import { assessAmount } from '../assessment.js';
import { type Assessment, type Codec, type Estimates, numberCodec, type PlainModel } from '../model.js';
import { readAmount } from '../values.js';
import type { Settings } from './settings.js';
import { momentSummation } from './summation.js';

const momentsCodec: Codec<Moments> = {
  write: ({ count, mean, meanRemainder, squares }, out) =>
    out.number(count).float64(mean).float64(meanRemainder).float64(squares),
  read: (from) => ({
    count: from.number(),
    mean: from.float64(),
    meanRemainder: from.float64(),
    squares: from.float64(),
  }),
};

/** Every record's `stats`. */
export const STATS = { mean: BLANK, variance: BLANK };
/** The record while there is no posterior. */
export const IMPROPER = new Template({ stats: STATS, posterior: null, predictive: null });

/** The running statistics that both Gaussian models learn. They differ only in what they infer from them. */
export abstract class RunningGaussian implements PlainModel<number, Moments> {
  readonly observationCodec = numberCodec;
  readonly statsCodec = momentsCodec;
  readonly summation = momentSummation;

  constructor(protected readonly settings: Settings) {}

  abstract assess(stats: Moments, value: number): Assessment | undefined;
  abstract predict(stats: Moments, json: JsonWriter): void;
  abstract estimates(stats: Moments): Estimates;

  reader(selection: Selection): () => number {
    const field = selection.numberField(this.settings.value!);
    const logarithmic = this.settings.transform === 'log';
    return () => {
      const value = readAmount(field);
      if (!logarithmic) return value;
      return value > 0 ? Math.log(value) : field.fail('out-of-range', 'above 0, to have a logarithm');
    };
  }

  empty(): Moments {
    return noMoments();
  }

  observe(stats: Moments, value: number): void {
    addToMoments(stats, value);
  }

  count(stats: Moments): number {
    return stats.count;
  }

  /** In the events' own units, where the density of x is that of ln x, divided by x. */
  protected assessBy(predictive: Distribution, centre: number, value: number): Assessment {
    const assessment = assessAmount(value, predictive, centre);
    if (!this.settings.transform) return assessment;
    assessment.value = withLogarithm(value);
    assessment.logLoss += value;
    return assessment;
  }

  /** The name of a predictive family, which the transform changes. */
  protected family(name: string): string {
    return this.settings.transform ? `log-${name}` : name;
  }

  /** Fills the two blanks of `stats`. */
  protected writeStats({ count, mean, squares }: Moments, json: JsonWriter): JsonWriter {
    return json.number(count > 0 ? mean : NaN).number(count > 1 ? squares / (count - 1) : NaN);
  }

  /** Fills the blanks of the next value's interval, in the events' own units. */
  protected writeNextInterval(centre: number, reach: number, json: JsonWriter): void {
    if (this.settings.transform) json.interval(Math.exp(centre - reach), Math.exp(centre + reach));
    else json.interval(centre - reach, centre + reach);
  }

  protected mle({ count, mean, squares }: Moments): object | null {
    return count > 0 ? { mean, variance: squares / count } : null;
  }
}

/** The number that has this logarithm. Several doubles do, and an event will have given the one with few digits. */
function withLogarithm(logarithm: number): number {
  const near = Math.exp(logarithm);
  const short = Number(near.toPrecision(13));
  return Math.log(short) === logarithm ? short : near;
}
