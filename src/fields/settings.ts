import { z } from 'zod';
import { compile, type Term } from './expression/compile.js';
import { ExpressionError } from './expression/syntax.js';
import { type Expression, Selection } from './selection.js';

const fieldAdvice = 'Name a field, such as user_id or result.type.';

export const fieldPath = z.string({ error: fieldAdvice }).min(1);

/** A condition on a field named `expr` holds a list there, and so is not taken for one. */
export function isExpression(setting: unknown): setting is Expression {
  return typeof (setting as Partial<Expression> | undefined)?.expr === 'string';
}

function compileAlone(source: string): Term {
  return compile(source, new Selection(), 'any');
}

function mistakeIn(source: string): string | undefined {
  try {
    compileAlone(source);
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    return error.message;
  }
}

const expressionAdvice = "Write an expression in quotes, such as 'timing.ms > 200'.";

export const expressionSource = z.string(expressionAdvice).superRefine((source, context) => {
  const message = mistakeIn(source);
  if (message) context.addIssue({ code: 'custom', message });
});

/** Wherever a value is read from an event. */
export const fieldSetting = z.union(
  [
    fieldPath,
    z.strictObject({
      expr: expressionSource.describe('An [expression](events.md#expressions) in place of the field.'),
    }),
  ],
  { error: fieldAdvice },
);
export type FieldSetting = z.output<typeof fieldSetting>;

const emptyAdvice = 'Use text that is not empty, since an empty value counts as missing.';

export const scalar = z.union([z.string().min(1, emptyAdvice), z.number(), z.boolean()], {
  error: 'Use text, a number, true or false.',
});
export type Scalar = z.output<typeof scalar>;

/** A setting that takes one item or a list of them. */
export function oneOrMore<Item extends z.ZodType>(
  item: Item,
  advice: string,
): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  return z
    .union([item, z.array(item).min(1, advice)], { error: advice })
    .transform((given) => (Array.isArray(given) ? given : [given]) as z.output<Item>[]);
}

const conditionAdvice = 'Write a condition, such as { at_bat: true } or { outcome: [single, double] }.';

const matchAdvice = 'Give the value to match, or a list of values.';

export type ConditionSetting = Expression | Record<string, Scalar[]>;

/** One form takes both kinds, since in a union a faulty expression would pass for a value to match. */
export const conditionSetting = z
  .record(fieldPath, z.union([scalar, z.array(scalar).min(1, matchAdvice)], { error: matchAdvice }), {
    error: conditionAdvice,
  })
  .refine((clauses) => Object.keys(clauses).length > 0, conditionAdvice)
  .superRefine(({ expr, ...others }, context) => {
    if (expr === undefined || Array.isArray(expr)) return;
    const complain = (message: string): void => context.addIssue({ code: 'custom', path: ['expr'], message });
    const mistake = typeof expr === 'string' ? mistakeIn(expr) : expressionAdvice;
    if (mistake) complain(mistake);
    else if (Object.keys(others).length > 0)
      complain('An expression stands alone. Join the other fields to it with and.');
  })
  .transform((given): ConditionSetting => {
    if (isExpression(given)) return { expr: given.expr };
    return Object.fromEntries(Object.entries(given).map(([path, wanted]) => [path, [wanted].flat()]));
  });

/** Whether a setting that may be either is a condition, which a missing field makes false, or a value, which is needed. */
export function isCondition(setting: FieldSetting | ConditionSetting): setting is ConditionSetting {
  return isExpression(setting) ? compileAlone(setting.expr).type === 'boolean' : typeof setting !== 'string';
}
