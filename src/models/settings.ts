import { z } from 'zod';
import { durationSetting } from '../fields/duration.js';
import { LIMITS } from '../fields/limits.js';
import { conditionSetting, fieldSetting, oneOrMore } from '../fields/settings.js';
import type { ModelContext } from './model.js';

const levelAdvice = 'Use a number from 0.01 to 0.999999, such as 0.95.';

/** The settings that every model has. */
export const commonSettings = {
  where: conditionSetting.optional().describe('A condition. Only events that meet it are learned from.'),
  key: oneOrMore(fieldSetting, 'Name a field, or a list of fields.')
    .optional()
    .describe('The field or fields to keep a posterior for each value of. Without it there is one key, `all`.'),
  label: fieldSetting.optional().describe('A field to show beside the key. The latest one is kept.'),
  halfLife: durationSetting
    .optional()
    .describe('After this much event time, an event counts half. By default nothing fades.'),
  score: z
    .boolean('Use true or false.')
    .default(false)
    .describe('Adds `observed` to each record: how surprising the event was.'),
  level: z
    .number(levelAdvice)
    .min(0.01, levelAdvice)
    .max(0.999999, levelAdvice)
    .default(0.95)
    .describe('The probability that the central intervals hold.'),
};

/** The settings that are adjustable in every model, beside those that its type lists. */
export const commonAdjustable = ['label', 'level', 'prior', 'score'];

const positiveAdvice = 'Use a number above 0, such as 1.';

function positiveNumber(min: number, max: number): z.ZodNumber {
  return z
    .number(positiveAdvice)
    .positive({ error: positiveAdvice, abort: true })
    .min(min, `Use ${min} or more.`)
    .max(max, `Use at most ${max.toExponential()}.`);
}

/** A weight that a prior gives, counted in observations. */
export const pseudoCount = positiveNumber(1e-3, LIMITS.trials);
/** The same, for a weight that must be tiny if the prior is to be vague about a large count. */
export const smallPseudoCount = positiveNumber(1e-9, LIMITS.trials);

/** A prior that may also be left to be learned from all keys. */
export function orFit<Prior extends z.ZodType>(
  prior: Prior,
  example: string,
): z.ZodUnion<readonly [z.ZodLiteral<'fit'>, Prior]> {
  return z.union([z.literal('fit'), prior], { error: `Give a prior such as ${example}, or write fit.` });
}

/** The fallback stands in for a prior that is not given, or not fitted yet. */
export function priorInForce<Prior>(
  given: Prior | 'fit' | undefined,
  { fittedPrior }: ModelContext,
  fallback: Prior,
): Prior {
  return (given === 'fit' ? (fittedPrior as Prior | undefined) : given) ?? fallback;
}

const magnitudeAdvice = `Use a number from -${LIMITS.magnitude} to ${LIMITS.magnitude}.`;

export const amount = z
  .number('Use a number.')
  .min(-LIMITS.magnitude, magnitudeAdvice)
  .max(LIMITS.magnitude, magnitudeAdvice);
export const positiveAmount = positiveNumber(1 / LIMITS.magnitude, LIMITS.magnitude);
