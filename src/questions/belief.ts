import { ConfigError } from '../config/errors.js';
import { chanceToExceed } from '../math/compare.js';
import { betaDistribution, type Distribution } from '../math/continuous.js';
import { betaBinomialOdds, negativeBinomialOdds, type Odds } from '../math/counts.js';
import { sum } from '../math/sum.js';
import { type Continuous, distributionOf, exponentiated } from '../math/families.js';
import type { Snapshot } from '../pipeline/snapshots.js';

type Posterior = Continuous | { family: 'dirichlet'; alpha: Record<string, number> };

/** A snapshot, with the distributions that its record holds. They are null until there is enough to go by. */
export interface Described extends Snapshot {
  /** With a half-life, what is left of `n`. */
  weight?: number;
  posterior?: Posterior | null;
  predictive?: { family: string; p?: number | Record<string, number> } | null;
}

/** What is believed of one key's rate or mean. */
export interface Belief {
  distribution: Distribution;
  /** The chance that it is above x, in the events' own units. */
  above(x: number): number;
  /** The odds of a total of k over some more tries or events, where that is a count. */
  count?(k: number, tries: number): Odds;
  /** The expected rate, where it is a share of tries. */
  chance?: number;
}

/** A question about a set of categories is about one of them. Throws a ConfigError if there is nothing to ask about. */
export function beliefOf({ model, key, posterior, predictive }: Described, category: string | undefined): Belief {
  if (posterior === undefined) throw noSingleQuantity(model);
  if (!posterior) throw new ConfigError(`${model}/${key} has too few values to answer that. Give the model a prior.`);
  if (category !== undefined && posterior.family !== 'dirichlet')
    throw new ConfigError(`--category ${category}: ${model} has no categories. Leave it out.`);
  const isLogarithmic = predictive?.family.startsWith('log-') ?? false;
  switch (posterior.family) {
    case 'beta':
      return shareBelief(posterior.alpha, posterior.beta);
    case 'dirichlet':
      return categoryBelief(posterior.alpha, category, `${model}/${key}`);
    case 'gamma':
      return {
        ...about(distributionOf(posterior)),
        count: (k, events) => negativeBinomialOdds(k, posterior.shape, posterior.rate / events),
      };
    case 'normal':
    case 'normal-inverse-gamma':
      return about(distributionOf(posterior), isLogarithmic);
    default:
      throw noSingleQuantity(model);
  }
}

function noSingleQuantity(model: string): ConfigError {
  return new ConfigError(`${model} learns no single rate or mean to ask that of. Ask it with --given alone.`);
}

export function chanceToBeHigher(one: Belief, other: Belief): number {
  return chanceToExceed(one.distribution, other.distribution);
}

function about(distribution: Distribution, isLogarithmic = false): Belief {
  const inUnits = isLogarithmic ? exponentiated(distribution) : distribution;
  return { distribution, above: (x) => inUnits.above(x) };
}

function shareBelief(alpha: number, beta: number): Belief {
  return {
    ...about(betaDistribution(alpha, beta)),
    count: (k, tries) => betaBinomialOdds(k, tries, alpha, beta),
    chance: alpha / (alpha + beta),
  };
}

/** One share of a Dirichlet follows a Beta, against all the others together. */
function categoryBelief(alphas: Record<string, number>, category: string | undefined, owner: string): Belief {
  const names = Object.keys(alphas);
  if (names.length < 2)
    throw new ConfigError(`${owner} has met too few categories to answer that. List them in the config.`);
  if (category === undefined || !names.includes(category))
    throw new ConfigError(`Set --category to one of the categories of ${owner}: ${names.join(', ')}.`);
  return shareBelief(alphas[category]!, sum(names.filter((name) => name !== category).map((name) => alphas[name]!)));
}
