import type { Answers } from '../../questions/answers.js';
import type { Forecast } from '../../questions/forecast.js';
import { isShares } from './columns.js';
import { nextValue } from './intervals.js';
import { brief, members } from './members.js';
import { table } from './table.js';
import { counted, percent, printable, shortText } from './text.js';

type Line = [question: string, answer: string];

/** What a predictive over several variables may add. */
interface OfVariables {
  variable?: string;
  others?: Record<string, Record<string, number>> | null;
  joint?: { states: object; p: number }[];
}

/** A forecast and its answers, for a terminal. */
export function describeForecast(result: Forecast & Answers, level: number): string {
  const lines = [...expectations(result, level), ...answers(result)];
  return table(lines, [
    {
      title: printable(`${result.model}: ${nameOf(result)}`),
      align: 'left',
      cell: ([question]) => `  ${printable(question)}`,
    },
    { title: `after ${counted(result.n, 'observation')}`, align: 'left', cell: ([, answer]) => answer },
  ]);
}

function nameOf({ key, label }: { key: string; label: string | null }): string {
  return shortText(label ?? key);
}

function expectations({ predictive, observed }: Forecast, level: number): Line[] {
  const lines = predictions(predictive, level);
  if (!observed) return lines;
  const { value, tail, logLoss, density } = observed;
  const shown = shortText(typeof value === 'object' ? brief(value) : String(value));
  if (!Number.isFinite(tail)) return [...lines, ...members(observed, 'observed')];
  if (density !== undefined) lines.push([`density at ${shown}`, brief(density)]);
  return [...lines, [`as surprising as ${shown}`, `${percent(tail)} (log loss ${logLoss.toFixed(3)})`]];
}

function predictions(predictive: Forecast['predictive'], level: number): Line[] {
  if (!predictive) return [['next value', 'not known yet']];
  const { interval, p } = predictive;
  if (interval) return [[`${Number((100 * level).toPrecision(6))}% interval of the next value`, nextValue(interval)!]];
  if (typeof p === 'number') return [['success in the next try', percent(p)]];
  const { variable = 'next', others, joint = [] } = predictive as OfVariables;
  if (isShares(p)) return [...shares(shortText(variable), p), ...sharesOfEach(others ?? {})];
  const groups = Object.values<unknown>(p ?? {});
  if (groups.length === 0 || !groups.every(isShares)) return members(predictive);
  const together = joint.map(({ states, p }): Line => [brief(states), percent(p)]);
  return [...sharesOfEach(p ?? {}), ...together];
}

function sharesOfEach(groups: Record<string, Record<string, number>>): Line[] {
  return Object.entries(groups).flatMap(([name, group]) => shares(shortText(name), group));
}

function shares(subject: string, p: Record<string, number>): Line[] {
  return Object.entries(p)
    .sort(([, a], [, b]) => b - a)
    .map(([name, share]) => [`${subject} is ${shortText(name)}`, percent(share)]);
}

function answers({ category, count, above, aboveKey, against }: Answers): Line[] {
  const lines: Line[] = [];
  if (count) {
    const outOf = `${count.k} in the next ${count.in}`;
    lines.push([`exactly ${outOf}`, percent(count.exactly)]);
    lines.push([`at least ${outOf}`, percent(count.atLeast)], [`at most ${outOf}`, percent(count.atMost)]);
  }
  if (above) lines.push([`truly above ${above.value}`, percent(above.p)]);
  if (aboveKey) lines.push([`truly above ${nameOf(aboveKey)}`, percent(aboveKey.p)]);
  if (against) {
    const { p, rate, pooledRate } = against;
    lines.push([`against ${nameOf(against)}`, `${percent(p)} (theirs ${percent(rate)}, all ${percent(pooledRate)})`]);
  }
  return category === undefined
    ? lines
    : lines.map(([question, answer]) => [`${shortText(category)}: ${question}`, answer]);
}
