import { sum } from '../../../math/sum.js';
import type {
  ArmResult,
  Decision,
  ExperimentSnapshot,
  MetricDesign,
  Verdict,
} from '../../../models/experiment/result.js';
import { chance, duration, moment, roundPercent, whole } from '../../format.js';
import { own } from '../../own.js';
import type { Tone } from '../../parts/figures.js';

export const VERDICT_TONES: Record<Verdict, Tone> = {
  undecided: 'plain',
  better: 'good',
  worse: 'bad',
  equivalent: 'mean',
  blocked: 'bad',
};

export const DECISIONS: Record<Decision, { advice: string; tone: Tone }> = {
  wait: { advice: 'Keep going', tone: 'plain' },
  ship: { advice: 'Safe to stop and ship', tone: 'good' },
  drop: { advice: 'Safe to stop and drop', tone: 'bad' },
  either: { advice: 'Safe to stop and keep either', tone: 'mean' },
  mixed: { advice: 'Your call', tone: 'warn' },
  blocked: { advice: 'No verdict', tone: 'bad' },
};

const list = new Intl.ListFormat('en-GB');

/** What an arm's verdicts are, over all metrics. */
export function findings({ metrics, control, decisions, design }: ExperimentSnapshot, arm: string): string {
  const where = (verdict: Verdict): string[] =>
    Object.keys(metrics).filter((name) => metrics[name]![arm]!.verdict === verdict);
  const isGoal = (name: string): boolean => !design.metrics[name]!.guardrail;
  const sentences: [string, string[]][] = [
    [`${arm} is better than ${control}`, where('better')],
    [`${arm} is worse than ${control}`, where('worse')],
    [`${arm} is within the margin of ${control}`, where('equivalent')],
    [`It is too early to tell ${arm} from ${control}`, where('undecided').filter(isGoal)],
    ['No harm has been found', where('undecided').filter((name) => !isGoal(name))],
  ];
  const found = sentences.flatMap(([words, names]) => (names.length > 0 ? `${words} on ${list.format(names)}.` : []));
  const isHeldBack = decisions[arm] === 'wait' && (where('better').some(isGoal) || !where('undecided').some(isGoal));
  return [...found, ...(isHeldBack ? ['A guardrail could still be worse by more than its margin.'] : [])].join(' ');
}

/** The control comes first. */
export function armsOf({ control, decisions }: ExperimentSnapshot): string[] {
  return [control, ...Object.keys(decisions)];
}

export function splitInWords(snapshot: ExperimentSnapshot): string {
  const arms = armsOf(snapshot);
  const results = Object.values(snapshot.metrics)[0]!;
  const total = sum(arms.map((arm) => results[arm]!.units));
  const shares = arms.map((arm) => {
    const planned = own(snapshot.split, arm) ?? 1 / arms.length;
    return `${arm} has ${chance(results[arm]!.units / total)} of the units, against a planned ${chance(planned)}`;
  });
  return `${shares.join('; ')}.`;
}

export function designInWords({ type, goal, guardrail, margin, windowMs, cuped }: MetricDesign): string {
  const facts = [
    type === 'beta' ? 'rate' : 'amount per unit',
    `${goal} is better`,
    guardrail && 'guardrail',
    margin && `margin ${roundPercent(margin)}`,
    windowMs && `window ${duration(windowMs)}`,
    cuped && 'CUPED',
  ];
  return facts.filter(Boolean).join(' · ');
}

export function firstVerdictInWords(arm: string, { firstVerdict }: ArmResult): string | undefined {
  if (!firstVerdict) return undefined;
  const { verdict, units, time } = firstVerdict;
  return `${arm} was first found ${verdict} at ${whole(units)} matured units${time === null ? '' : `, on ${moment(time)}`}.`;
}
