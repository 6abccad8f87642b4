import { z } from 'zod';
import { LIMITS } from '../../fields/limits.js';
import { fieldSetting } from '../../fields/settings.js';
import { sum } from '../../math/sum.js';
import { checkObservers, needsValue, observeSetting } from '../observe.js';
import { commonSettings, positiveAmount } from '../settings.js';

/** Leaves room for thirds written as 0.333. */
const TOTAL_SLACK = 0.002;

const chanceAdvice = 'Use a probability from 0 to 1.';
const hypothesisAdvice = 'Give the chance of each outcome, as in { prior: 0.5, p: { heads: 0.75, tails: 0.25 } }.';
const listAdvice = 'List the hypotheses by name, such as { fair: { p: { heads: 0.5, tails: 0.5 } } }.';

const name = z
  .string()
  .refine(
    (text) => text !== '' && Buffer.byteLength(text) <= LIMITS.categoryBytes,
    `Use a name of 1 to ${LIMITS.categoryBytes} bytes.`,
  );

const hypothesis = z.strictObject(
  {
    prior: positiveAmount.optional(),
    p: z
      .record(name, z.number(chanceAdvice).min(0, chanceAdvice).max(1, chanceAdvice), hypothesisAdvice)
      .refine((p) => Math.abs(sum(Object.values(p)) - 1) <= TOTAL_SLACK, 'Make these probabilities add up to 1.'),
  },
  { error: ({ code }) => (code === 'invalid_type' ? hypothesisAdvice : undefined) },
);
type Hypotheses = Record<string, z.output<typeof hypothesis>>;

/** Every outcome that a hypothesis names. */
export function outcomesOf(hypotheses: Hypotheses): string[] {
  return [...new Set(Object.values(hypotheses).flatMap(({ p }) => Object.keys(p)))];
}

const value = fieldSetting.optional().describe('The field that holds the outcome.');

export const settings = z
  .strictObject({
    type: z.literal('hypotheses'),
    ...commonSettings,
    value,
    observe: observeSetting({ value }),
    hypotheses: z
      .record(name, hypothesis, listAdvice)
      .refine((all) => Object.keys(all).length > 0, listAdvice)
      .refine(
        (all) => Math.max(Object.keys(all).length, outcomesOf(all).length) <= LIMITS.categories,
        `List at most ${LIMITS.categories} hypotheses, over at most as many outcomes.`,
      )
      .refine(
        (all) => new Set(Object.values(all).map(({ prior }) => prior === undefined)).size <= 1,
        'Give every hypothesis a prior, or give none to make them equal.',
      )
      .describe(
        'By name, each with `p`, the chance that it gives each outcome, and `prior`, its weight before any event. The weights are equal by default, and are scaled to add up to 1.',
      ),
  })
  .check(needsValue('Name the field that holds the outcome.'))
  .superRefine((given, context) => checkObservers(given, context))
  .describe('Which of a few stated explanations is behind the outcomes.');
export type Settings = z.output<typeof settings>;
