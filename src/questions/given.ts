import { Span } from '../bytes/span.js';
import { ConfigError } from '../config/errors.js';
import { modelOf } from '../config/models.js';
import type { Config } from '../config/schema.js';
import { EventCursor } from '../events/event-cursor.js';
import { Kind } from '../fields/field.js';
import { keyReader } from '../fields/key.js';
import { LIMITS } from '../fields/limits.js';
import { asReject, Reject } from '../fields/reject.js';
import { Selection } from '../fields/selection.js';
import { timeReader } from '../fields/time.js';
import { readCount } from '../models/values.js';
import type { Conditional } from '../models/model.js';
import { type ModelSettings, observersOf } from '../models/registry.js';

/** What a part of an event says, by the field rules of one model. */
export interface Given {
  key?: string;
  timeMs?: number;
  trials?: number;
  observation?: unknown;
  /** In place of an observation, what the model's `conditional` has read, or a Reject if it needs fields and has none. */
  conditions?: unknown;
}

type ReaderMaker<Value> = (selection: Selection) => () => Value;

/** `key` is the one asked about, if it was named. Throws a ConfigError for what an event would be rejected for. */
export function readGiven(json: string, config: Config, model: string, key: string | undefined): Given {
  const { time } = config.input;
  const observers = observersOf(config.models[model]!);
  try {
    const readings = observers.map((observer) => readFor(observer, config, json));
    // Of several observations in an event, the one for this key, and else the one that names no other key.
    const named = readings.filter((reading) => reading.key !== undefined && reading.key === (key ?? reading.key));
    const fitting = named.length > 0 ? named : readings.filter((reading) => !reading.key || readings.length === 1);
    const telling = fitting.filter(
      ({ observation, conditions = observation }) => conditions !== undefined && !(conditions instanceof Reject),
    );
    if (telling.length > 1 || (key === undefined && named.length > 1))
      throw new ConfigError(
        `--given holds several observations of ${model}. Give one, or give their keys and name one.`,
      );
    return {
      ...(telling[0] ?? fitting[0]),
      ...(key === undefined ? {} : { key }),
      timeMs: time && readIfThere(json, (selection) => timeReader(time, selection)),
    };
  } catch (error) {
    throw error instanceof ConfigError ? error : refusal(asReject(error));
  }
}

export function refusal({ message }: Reject): ConfigError {
  return new ConfigError(`--given: ${message}.`);
}

function readFor(observer: ModelSettings, config: Config, json: string): Given {
  const trialsSetting = 'trials' in observer ? observer.trials : undefined;
  const trialsReader: ReaderMaker<number> = (selection) => {
    const field = selection.numberField(trialsSetting!);
    return () => readCount(field, LIMITS.trials);
  };
  const ofTrials = new Selection();
  if (trialsSetting) trialsReader(ofTrials);
  const model = modelOf({ ...config, models: { observer } }, 'observer');
  return {
    key: readIfThere(json, (selection) => keyReader(observer.key, selection))?.toString(),
    trials: trialsSetting ? readIfThere(json, trialsReader) : undefined,
    ...(model.conditional
      ? { conditions: readConditions(json, model.conditional) }
      : { observation: readIfThere(json, (selection) => model.reader(selection), ofTrials) }),
  };
}

function readConditions(json: string, conditional: Conditional<unknown>): unknown {
  const { read, isThere } = open(json, (selection) => conditional.reader(selection));
  try {
    return read();
  } catch (error) {
    if (isThere) throw error;
    return asReject(error);
  }
}

/** Undefined unless the JSON holds one of the reader's own fields, since a condition would take their absence for false. */
function readIfThere<Value>(json: string, makeReader: ReaderMaker<Value>, notOwn?: Selection): Value | undefined {
  const { read, isThere } = open(json, makeReader, notOwn);
  return isThere ? read() : undefined;
}

function open<Value>(
  json: string,
  makeReader: ReaderMaker<Value>,
  notOwn = new Selection(),
): { read: () => Value; isThere: boolean } {
  const selection = new Selection();
  const read = makeReader(selection);
  const cursor = new EventCursor(selection, undefined);
  cursor.open(Span.of(json));
  cursor.next();
  const own = selection.fields.filter(({ path }) => !notOwn.fields.some((other) => other.path === path));
  const telling = own.length > 0 ? own : selection.fields;
  return { read, isThere: telling.some(({ kind }) => kind !== Kind.Missing) };
}
