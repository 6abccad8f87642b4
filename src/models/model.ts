import type { z } from 'zod';
import type { JsonWriter } from '../bytes/json-writer.js';
import type { ByteReader } from '../bytes/reader.js';
import type { ByteWriter } from '../bytes/writer.js';
import type { Selection } from '../fields/selection.js';
import type { Join } from './join.js';
import type { Summation } from './weighted/summation.js';

/** How a value is stored. It must read back exactly, because state is saved and reloaded between any two events. */
export interface Codec<Value> {
  write(value: Value, out: ByteWriter): void;
  read(from: ByteReader): Value;
}

export const numberCodec: Codec<number> = { write: (value, out) => out.number(value), read: (from) => from.number() };

export const textCodec: Codec<string> = { write: (text, out) => out.text(text), read: (from) => from.text() };

/** A list of numbers, after its length. */
export const numbersCodec: Codec<number[]> = {
  write(numbers, out) {
    out.varint(numbers.length);
    for (let i = 0; i < numbers.length; i++) out.number(numbers[i]!);
  },
  read(from) {
    const numbers: number[] = [];
    for (let left = from.varint(); left > 0; left--) numbers.push(from.number());
    return numbers;
  },
};

/** What a snapshot adds to a key's latest record. */
export interface Estimates {
  prior: unknown;
  mle: unknown;
  map: unknown;
  /** The posterior mean, where it is one number. */
  mean: number | null;
  [more: string]: unknown;
}

/** An observation as the predictive from before it saw it. */
export interface Assessment {
  /** As the event gave it, before any transform. */
  value: number | string | boolean | readonly number[];
  /** In nats. */
  logLoss: number;
  /** The chance of something at least as surprising, on either side. */
  tail: number;
  /** For outcomes from a set: the chance that each was given, and how many times each came. A rate lists success first. */
  outcomes?: { chances: readonly number[]; counts: readonly number[] };
  /** For numbers: the chances that were given to a lower value, and to a higher one. */
  rank?: { below: number; above: number };
}

/** Some statistics, and how many keys have those very ones. */
export interface FitRow<Stats> {
  stats: Stats;
  keys: number;
}

/** What the pipeline asks of a model beyond its own settings. */
export interface ModelContext {
  /** Whether observations may be taken back. */
  retractable?: boolean;
  /** What `fit` last gave. It counts only where the settings say `prior: fit`. */
  fittedPrior?: unknown;
}

/** Work on one key that is too slow for the stream, such as a search. It is done on another thread, on a copy. */
export interface Study<Stats, Finding = unknown> {
  /** After how many updates of a key it is next wanted, given when it was last done, or 0. */
  nextAt(updates: number): number;
  /** The same statistics must give the same finding, as plain JSON of at most 512 KB. Undefined if there is too little to go by. */
  run(stats: Stats): Finding | undefined;
  /** Updates `stats` in place. They may have moved on since `run` saw them. */
  adopt(stats: Stats, finding: Finding): void;
}

/** A predictive that depends on a part of the event, such as a regression's on its features. */
export interface Conditional<Stats, Given = unknown> {
  /** As the model's `reader`, for what a question gives. It throws a Reject if too little is given. */
  reader(selection: Selection): () => Given;
  /** The predictive, and `observed` if the value was given too. It throws a Reject if the question is too large. */
  answer(stats: Stats, given: Given): { predictive: unknown; observed?: unknown };
}

/**
 * A model is arithmetic over plain data, with no clock and no randomness.
 * The prior stays out of `Stats`, so that it can change without a replay.
 */
export interface Model<Observation = unknown, Stats = unknown> {
  readonly observationCodec: Codec<Observation>;
  readonly statsCodec: Codec<Stats>;
  /** Names the fields it needs, and gives the function that reads them from the current event or throws a Reject. */
  reader(selection: Selection): () => Observation;
  empty(): Stats;
  /** Updates `stats` in place. It may throw a Reject, before it has changed anything. */
  observe(stats: Stats, observation: Observation, timeMs: number): void;
  /** Takes back what `observe` added. A retractable model has it. */
  retract?(stats: Stats, observation: Observation, timeMs: number): void;
  /** Lets the statistics fade until this time, if it is later than their own. A model with a half-life has it. */
  age?(stats: Stats, timeMs: number): void;
  /** Leaves `stats` as they are. They are aged to the time first. Undefined while there is no predictive. */
  assess(stats: Stats, observation: Observation, timeMs: number): Assessment | undefined;
  /**
   * The prior under which all keys' statistics are most likely, as a config would give it, or undefined if the keys are
   * too few. A model with `prior: fit` has it.
   */
  fit?(this: void, rows: FitRow<Stats>[]): unknown;
  /**
   * For large statistics: they then stay decoded between events, and are encoded only for a commit.
   * What `statsCodec` reads must not point into the bytes that it was read from.
   */
  readonly keepsDecoded?: boolean;
  readonly study?: Study<Stats>;
  readonly conditional?: Conditional<Stats>;
  /** With it, the pipeline reads events through the join and not through `reader`, and the join takes them back. */
  readonly join?: Join<Observation>;
  /** The record's `n`. */
  count(stats: Stats): number;
  /** Writes the members of a record that follow `n`: the posterior, the predictive and so on. */
  predict(stats: Stats, json: JsonWriter): void;
  estimates(stats: Stats): Estimates;
}

/** A model in which nothing fades or is taken back. Its summation is all that it needs to gain both. */
export interface PlainModel<Observation = unknown, Stats = unknown> extends Model<Observation, Stats> {
  readonly summation: Summation<Observation, Stats>;
}

export interface ModelType<Schema extends z.ZodType = z.ZodType> {
  readonly settings: Schema;
  /** The settings that can change without changing what stored statistics mean. */
  readonly adjustable: readonly string[];
  /** A model with no summation sees to `halfLife` and `retractable` itself, or has configs that need them refused. */
  create(settings: z.output<Schema>, context: ModelContext): Model | PlainModel;
}
