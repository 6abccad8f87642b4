import { ByteReader } from '../bytes/reader.js';
import { ByteWriter } from '../bytes/writer.js';
import type { Model } from '../models/model.js';
import type { ModelSettings } from '../models/registry.js';
import { ObjectWriter } from './object-writer.js';
import type { Estimates, Forecast, Observed } from './records.js';
import { type ValueField, ValueSelection } from './value-selection.js';

/** The field that a plain value stands in. */
export const PLAIN_VALUE = 'the value';

/** What all learners of the same settings share. */
export class Blueprint {
  private readonly selection = new ValueSelection();
  private readonly readObservation: () => unknown;
  private readonly plain: ValueField | undefined;
  readonly writer = new ObjectWriter();
  readonly isScored: boolean;
  readonly needsTime: boolean;
  readonly ask: ((stats: unknown, given: object) => object) | undefined;

  constructor(
    readonly model: Model,
    /** Tells whether saved statistics mean the same under these settings. */
    readonly definition: string,
    { score, halfLife }: Pick<ModelSettings, 'score' | 'halfLife'>,
    takesPlainValues: boolean,
  ) {
    this.isScored = score;
    this.needsTime = halfLife !== undefined;
    this.readObservation = model.reader(this.selection);
    this.plain = takesPlainValues ? this.selection.valueField(PLAIN_VALUE) : undefined;
    const { conditional } = model;
    const asked = new ValueSelection();
    const readGiven = conditional?.reader(asked);
    this.ask =
      conditional &&
      ((stats, given): object => {
        asked.fill(takesPlainValues ? { [PLAIN_VALUE]: given } : given);
        return conditional.answer(stats, readGiven!());
      });
  }

  read(input: unknown): unknown {
    if (this.plain) this.plain.hold(input);
    else this.selection.fill(input ?? {});
    return this.readObservation();
  }
}

/** One posterior, in memory. A value that breaks a rule throws a `Reject`, and changes nothing. */
export class Learner<Input, Prediction extends object = object, Summary extends object = Estimates> {
  private stats: unknown;
  private updates = 0;
  private studyAt: number;

  /** @internal */
  constructor(private readonly blueprint: Blueprint) {
    this.stats = blueprint.model.empty();
    this.studyAt = blueprint.model.study?.nextAt(0) ?? Infinity;
  }

  /** Learns from one observation. Its time, in epoch milliseconds, is needed only with a `halfLife`. */
  observe(input: Input, timeMs?: number): this {
    const { blueprint } = this;
    blueprint.model.observe(this.stats, blueprint.read(input), this.timeOf(timeMs));
    if (++this.updates >= this.studyAt) this.study();
    return this;
  }

  /** Takes back an observation exactly. It needs `retractable: true`. */
  retract(input: Input, timeMs?: number): this {
    const { blueprint } = this;
    if (!blueprint.model.retract) throw new TypeError('To take observations back, set retractable: true.');
    blueprint.model.retract(this.stats, blueprint.read(input), this.timeOf(timeMs));
    return this;
  }

  /** Learns, and gives what the worker would publish: the prediction and, with `score: true`, the surprise. */
  update(input: Input, timeMs?: number): Prediction & { n: number; observed?: Observed | null } {
    const observed = this.blueprint.isScored ? this.score(input, timeMs) : undefined;
    const prediction = this.observe(input, timeMs).predict();
    return observed === undefined ? prediction : Object.assign(prediction, { observed });
  }

  /** The posterior, and the predictive for the next observation. */
  predict(): Prediction & { n: number } {
    const { model, writer } = this.blueprint;
    model.predict(this.stats, writer.reset());
    return writer.addTo({ n: model.count(this.stats) }) as Prediction & { n: number };
  }

  /** The predictive for what a part of an event leaves out, as for a regression's features. */
  given(part: Input extends object ? Partial<Input> : Input): Forecast {
    const { ask } = this.blueprint;
    return (ask ? ask(this.stats, part as object) : this.predict()) as Forecast;
  }

  /** How surprising an observation would be. Null while there is no predictive for it. */
  score(input: Input, timeMs?: number): Observed | null {
    const { blueprint } = this;
    const seen = blueprint.model.assess(this.stats, blueprint.read(input), this.timeOf(timeMs));
    return seen ? { value: seen.value, logLoss: seen.logLoss, tail: seen.tail } : null;
  }

  /** The prediction, with the prior and the estimates. */
  snapshot(): Prediction & Summary & { n: number } {
    return Object.assign(this.predict(), this.blueprint.model.estimates(this.stats) as Summary);
  }

  /** Runs the model's search or cross-validation now. `observe` does so too, ever more rarely. */
  study(): this {
    const { study } = this.blueprint.model;
    const finding = study?.run(this.stats);
    if (finding !== undefined) study!.adopt(this.stats, finding);
    this.studyAt = study?.nextAt(this.updates) ?? Infinity;
    return this;
  }

  /** What it has learned, without the prior. */
  save(): Uint8Array {
    const out = new ByteWriter(256).text(this.blueprint.definition).varint(this.updates).number(this.studyAt);
    this.blueprint.model.statsCodec.write(this.stats, out);
    return new Uint8Array(out.bytes.subarray(0, out.length));
  }

  /** Takes on what a learner of the same settings has saved. Its prior and level may differ. */
  load(saved: Uint8Array): this {
    const { definition, model } = this.blueprint;
    const bytes = Buffer.from(saved);
    const mark = new ByteWriter(256).text(definition).take();
    if (!mark.equals(bytes.subarray(0, mark.length)))
      throw new TypeError('These bytes were not saved by a model with these settings.');
    const from = new ByteReader().moveTo(bytes, mark.length);
    [this.updates, this.studyAt, this.stats] = [from.varint(), from.number(), model.statsCodec.read(from)];
    return this;
  }

  copy(): Learner<Input, Prediction, Summary> {
    const copy = new Learner<Input, Prediction, Summary>(this.blueprint);
    return this.updates === 0 ? copy : copy.load(this.save());
  }

  private timeOf(timeMs: number | undefined): number {
    if (this.blueprint.needsTime && !Number.isFinite(timeMs))
      throw new TypeError('With a halfLife, give each observation its time in epoch milliseconds.');
    return timeMs ?? NaN;
  }
}
