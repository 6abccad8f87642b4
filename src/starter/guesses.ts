import { pathInExpression } from '../fields/expression/path.js';
import { isUsual, type Profile } from './profile.js';
import { isCode, isTime, type Roles, wordsOf } from './roles.js';

/** Of each type. A starter config should fit on a screen. */
const MODELS_MAX = 3;
const CATEGORIES_MAX = 20;
/** With fewer keys, there is too little to fit a prior to. */
const KEYS_TO_FIT = 15;

const TRIALS_NAME = /\b(trials|tries|attempts|at bats|impressions|views|visits|visitors|sessions|requests|total)$/;
const COUNT_NAME = /\b(goals|score|count|errors|failures|retries)$/;
const OUTCOME_NAME =
  /\b((hits?|won|wins?)\b|outcome|result|status|click|success|conver|purchase|retention|churn|error|fail)/;
/** The mean of these says nothing. */
const CALENDAR_NAME = /^(year|quarter|month|week|weekday|day|hour)$/;

/** A model that suits a field. */
export interface Guess {
  field: Profile;
  /** What it learns, in words. */
  about: string;
  settings: { type: string } & Record<string, unknown>;
}

export function guessModels(fields: Profile[], { time, id, key, label }: Roles): Guess[] {
  const values = fields.filter((field) => ![time, id, key, label].includes(field) && isWorthLearning(field));
  const trials = values.find((field) => isCount(field) && TRIALS_NAME.test(wordsOf(field)));
  const keyed = { key: key?.path, label: label?.path };
  const prior = key && key.distinct >= KEYS_TO_FIT ? 'fit' : undefined;

  const guessFor = (field: Profile): Omit<Guess, 'field'> | undefined => {
    const { kind, path: value, distinct, present } = field;
    if (trials && field !== trials && isCount(field) && field.numbers.every((x, i) => !(x > trials.numbers[i]!)))
      return {
        about: `The rate of ${value} in ${trials.path}`,
        settings: { type: 'beta', ...keyed, value, trials: trials.path, prior },
      };
    if (kind === 'boolean')
      return { about: `How often ${value} is true`, settings: { type: 'beta', ...keyed, value, prior } };
    if (isCount(field) && COUNT_NAME.test(wordsOf(field)) && field.numbers.every((x) => !(x > 50)))
      return { about: `The count in ${value}`, settings: { type: 'poisson', ...keyed, value, prior } };
    if (kind === 'number' && distinct > 1)
      return { about: `The mean and spread of ${value}`, settings: { type: 'gaussian', ...keyed, value, score: true } };
    if (kind === 'text' && distinct <= CATEGORIES_MAX && distinct < present)
      return { about: `The shares of each ${value}`, settings: { type: 'dirichlet', ...keyed, value, prior } };
  };

  const guesses = values
    .toSorted((a, b) => Number(OUTCOME_NAME.test(wordsOf(b))) - Number(OUTCOME_NAME.test(wordsOf(a))))
    .flatMap((field) => {
      const guess = guessFor(field);
      return guess ? [{ field, about: guess.about, settings: { ...guess.settings, where: whereOf(field) } }] : [];
    });
  return ['beta', 'poisson', 'gaussian', 'dirichlet'].flatMap((type) =>
    guesses.filter(({ settings }) => settings.type === type).slice(0, MODELS_MAX),
  );
}

function isWorthLearning(field: Profile): boolean {
  if (isTime(field) || isCode(field) || CALENDAR_NAME.test(wordsOf(field))) return false;
  // A rare success may not have come yet, and trials may be fixed.
  return field.distinct > 1 || field.kind === 'boolean' || TRIALS_NAME.test(wordsOf(field));
}

function isCount({ numbers }: Profile): boolean {
  const given = numbers.filter((x) => !Number.isNaN(x));
  return given.length > 0 && given.every((x) => Number.isInteger(x) && x >= 0);
}

/** A field that many events lack belongs to some kinds of event only, and the others are no rejects. */
function whereOf(field: Profile): { expr: string } | undefined {
  if (isUsual(field) || field.path.includes('`')) return undefined;
  return { expr: `exists(${pathInExpression(field.path)})` };
}
