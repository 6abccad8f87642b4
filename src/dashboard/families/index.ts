import type { Prediction } from '../../server/replies.js';
import { density } from './density.js';
import { experiment } from './experiment/index.js';
import type { Family } from './family.js';
import { hypotheses } from './hypotheses.js';
import { network } from './network/index.js';
import { regression } from './regression.js';
import { scalar } from './scalar/index.js';
import { shares } from './shares.js';
import { unknown } from './unknown.js';

const BY_POSTERIOR = new Map<string, unknown>([
  ['beta', scalar],
  ['gamma', scalar],
  ['normal', scalar],
  ['normal-inverse-gamma', scalar],
  ['dirichlet', shares],
  ['experiment', experiment],
  ['hypotheses', hypotheses],
  ['multivariate-normal', regression],
  ['multivariate-t', regression],
  ['network', network],
]);

/** The views above all read a posterior, so a model that has only a normal predictive must not be given one. */
const BY_PREDICTIVE = new Map<string, unknown>([
  ['kernel-density', density],
  ['knn-density', density],
]);

/** How to draw some keys of one model: by their posterior's family or, where they have none, their predictive's. */
export function familyOf(records: Prediction[]): Family {
  const found = records.map(({ posterior, predictive }) =>
    posterior ? BY_POSTERIOR.get(posterior.family) : predictive && BY_PREDICTIVE.get(predictive.family),
  );
  // A family's name is all that vouches for the members that its views read.
  return (found.find(Boolean) ?? unknown) as Family;
}
