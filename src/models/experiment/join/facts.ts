// What one event says of its unit. It may be an exposure, an outcome, or both.
import { Span } from '../../../bytes/span.js';
import { conditionReader } from '../../../fields/condition.js';
import { type Field, Kind } from '../../../fields/field.js';
import { keyReader, labelReader } from '../../../fields/key.js';
import type { Selection } from '../../../fields/selection.js';
import { type ConditionSetting, type FieldSetting, isCondition } from '../../../fields/settings.js';
import type { EventReader } from '../../join.js';
import type { Codec } from '../../model.js';
import { readAmount } from '../../values.js';
import { phaseOf } from '../phase.js';
import { EXPERIMENT_LIMITS, type Metric, type Settings } from '../settings.js';
import type { Layout } from './layout.js';
import { readNumbers, writeNumbers } from './numbers.js';

export interface Assignment {
  arm: string;
  phase: string;
  /** The values and covariates that are read off the exposure. */
  readings: number[];
}

export interface Fact {
  exposure: Assignment | undefined;
  /** What it adds to each metric that has a window. */
  amounts: number[] | undefined;
}

const IS_EXPOSURE = 1;
const IS_OUTCOME = 2;
const NOTHING = new Span();

export function factCodec(layout: Layout): Codec<Fact> {
  return {
    write({ exposure, amounts }, out) {
      out.byte((exposure ? IS_EXPOSURE : 0) | (amounts ? IS_OUTCOME : 0));
      if (exposure) writeNumbers(exposure.readings, out.text(exposure.arm).text(exposure.phase));
      if (amounts) writeNumbers(amounts, out);
    },
    read(from) {
      const kinds = from.byte();
      const exposure =
        kinds & IS_EXPOSURE
          ? { arm: from.text(), phase: from.text(), readings: readNumbers(layout.readings, from) }
          : undefined;
      return { exposure, amounts: kinds & IS_OUTCOME ? readNumbers(layout.windowsMs.length, from) : undefined };
    },
  };
}

export function factReader(settings: Settings, { metrics }: Layout, selection: Selection): EventReader<Fact> {
  const { where, exposure, label, split } = settings;
  const meetsWhere = where && conditionReader(where, selection);
  const marksExposure = exposure.where && conditionReader(exposure.where, selection);
  const readKey = keyReader(exposure.key, selection);
  const readLabel = labelReader(label, selection);
  const arm = selection.field(exposure.arm);
  const phase = phaseOf(settings);
  const readings = metrics.flatMap((metric) => [
    ...(metric.where ? [] : [valueReader(metric, selection)]),
    ...(metric.covariate ? [covariateReader(metric.covariate, selection)] : []),
  ]);
  const outcomes = metrics.flatMap((metric) =>
    metric.where ? [{ marks: conditionReader(metric.where, selection), read: valueReader(metric, selection) }] : [],
  );
  let [isExposure, isOutcome] = [false, false];

  return {
    applies() {
      if (meetsWhere && !meetsWhere()) return false;
      isOutcome = outcomes.some(({ marks }) => marks());
      // Where nothing marks exposures, an outcome that names no arm is not a faulty one.
      isExposure = marksExposure ? marksExposure() : !isOutcome || arm.kind !== Kind.Missing;
      return isExposure || isOutcome;
    },
    key: () => (isExposure ? readKey() : NOTHING),
    label: () => (isExposure ? readLabel() : NOTHING),
    value: () => ({
      exposure: isExposure ? { arm: readArm(arm, split), phase, readings: readings.map((read) => read()) } : undefined,
      amounts: isOutcome ? outcomes.map(({ marks, read }) => (marks() ? read() : 0)) : undefined,
    }),
  };
}

function readArm(field: Field, split: Settings['split']): string {
  const arm = field.text();
  if (split && !Object.hasOwn(split, arm))
    field.fail('unknown-category', `one of the arms in split: ${Object.keys(split).join(', ')}`);
  if (Buffer.byteLength(arm) > EXPERIMENT_LIMITS.armBytes)
    field.fail('over-limit', `at most ${EXPERIMENT_LIMITS.armBytes} bytes long`);
  return arm;
}

function valueReader({ type, value }: Metric, selection: Selection): () => number {
  if (value === undefined) return () => 1;
  if (type === 'gaussian') {
    const field = selection.numberField(value as FieldSetting);
    return () => readAmount(field);
  }
  const succeeds = successReader(value, selection);
  return () => Number(succeeds());
}

function successReader(value: FieldSetting | ConditionSetting, selection: Selection): () => boolean {
  if (isCondition(value)) return conditionReader(value, selection);
  const field = selection.field(value);
  return () => field.boolean();
}

function covariateReader(setting: FieldSetting, selection: Selection): () => number {
  const field = selection.numberField(setting);
  return () => (field.kind === Kind.Missing ? 0 : readAmount(field));
}
