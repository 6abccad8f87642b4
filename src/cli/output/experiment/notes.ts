import type { ArmResult, ExperimentSnapshot, Verdict } from '../../../models/experiment/result.js';
import { counted, minuteOf, percent, printable, withCommas } from '../text.js';
import { given } from './figures.js';

/** More units than this in several arms point to a fault in the assignment. */
const SEVERAL_ARMS_USUAL = 0.01;

/** What a reader should know beside the table, as sentences. */
export function notesOn(snapshot: ExperimentSnapshot): string[] {
  const advice = snapshot.sampleRatio.mismatch
    ? [mismatch(snapshot)]
    : Object.keys(snapshot.decisions).map((arm) => `${arm}: ${decision(snapshot, arm)}`);
  return [...advice, ...firstVerdicts(snapshot), ...severalArms(snapshot), ...phases(snapshot)].map(printable);
}

function mismatch({ metrics, split, control }: ExperimentSnapshot): string {
  const arms = Object.entries(Object.values(metrics)[0]!);
  const total = arms.reduce((sum, [, { units }]) => sum + units, 0);
  if (arms.some(([arm, { units }]) => arm === control && units === 0))
    return `No verdict: no unit is in the control, ${control}. Check its name in the config.`;
  const shares = arms.map(
    ([arm, { units }]) =>
      `${arm} has ${percent(units / total)} for a planned ${given(split?.[arm] ?? 1 / arms.length)}`,
  );
  return `No verdict: the split is off. ${shares.join(', ')}. Find where units go missing.`;
}

function decision({ decisions, metrics, design }: ExperimentSnapshot, arm: string): string {
  const names = Object.keys(metrics);
  const found = (verdict: Verdict, among: string[]): string =>
    among.filter((name) => metrics[name]![arm]!.verdict === verdict).join(' and ');
  const goals = names.filter((name) => !design.metrics[name]!.guardrail);
  const gains = found('better', goals);
  switch (decisions[arm]) {
    case 'ship':
      return `safe to stop and ship. It is better on ${gains}.`;
    case 'drop':
      return `safe to stop and drop. It is worse on ${found('worse', names)}.`;
    case 'mixed':
      return `your call. It is better on ${gains}, but worse on ${found('worse', goals)}.`;
    case 'either':
      return 'safe to stop and keep either. It is within the margin on every goal.';
    default:
      return gains || found('equivalent', goals) === goals.join(' and ')
        ? 'keep going. A guardrail could still be worse by more than its margin.'
        : 'keep going. There is no telling yet whether it is better.';
  }
}

function firstVerdicts({ metrics }: ExperimentSnapshot): string[] {
  return Object.entries(metrics).flatMap(([metric, arms]) =>
    Object.entries(arms).flatMap(([arm, { verdict, firstVerdict }]: [string, ArmResult]) => {
      if (!firstVerdict) return [];
      const { time, units } = firstVerdict;
      const when = time === null ? '' : ` (${minuteOf(time)} UTC)`;
      const since = verdict === firstVerdict.verdict ? '' : ` It is ${verdict} now.`;
      return [
        `${arm} was first found ${firstVerdict.verdict} on ${metric} at ${withCommas(units)} matured units${when}.${since}`,
      ];
    }),
  );
}

function severalArms({ severalArms: { units, share } }: ExperimentSnapshot): string[] {
  if (units === 0) return [];
  const warning = share! > SEVERAL_ARMS_USUAL ? ' That is too many: check that a unit keeps its arm.' : '';
  return [`Left out for being seen in several arms: ${counted(units, 'unit')} (${percent(share!)}).${warning}`];
}

function phases({ phase, otherPhases }: ExperimentSnapshot): string[] {
  if (otherPhases.length === 0) return [];
  const units = otherPhases
    .flatMap(({ metrics }) => Object.values(Object.values(metrics)[0]!))
    .reduce((sum, arm) => sum + arm.units, 0);
  return [`This is phase ${phase}. Left out for being exposed under another split: ${counted(units, 'unit')}.`];
}
