// Likelihood cross-validation on a line. Each value is left out together with all its copies,
// or they would predict each other ever better as the bandwidth shrank to nothing.
import { sum } from '../../math/sum.js';
import { LOG_ROOT_TWO_PI } from '../../math/log-beta.js';
import { UNIT_MIN } from './method.js';
import type { Tally } from './tally.js';

/** From this many steps up, the kernels on rounded values merge into a curve that ripples by under 0.2%. */
export const STEPS_PER_BANDWIDTH_MIN = 0.6;
/** No point is judged less likely than this share of a point, spread over the data. Else one outlier would decide. */
export const OUTLIER_SHARE = 1e-3;
/** Values this many bandwidths apart are merged, and those further than the reach do not touch. */
const MERGE = 0.25;
const REACH = 6;
/** The search goes down by halves until it is this many nats a point below the best. */
const HOPELESS = 0.5;
const HALVINGS_MAX = 60;
const REFINEMENTS = 4;

export function chooseBandwidth(tally: Tally): number {
  const least = Math.max(STEPS_PER_BANDWIDTH_MIN * tally.step, UNIT_MIN);
  const best = { bandwidth: Math.max(tally.spread, least), score: -Infinity };
  if (tally.values.length < 2) return best.bandwidth;
  const judge = new Judge(tally);
  const attempt = (wanted: number): number => {
    const bandwidth = Math.max(wanted, least);
    const score = judge.score(bandwidth);
    if (score > best.score) Object.assign(best, { bandwidth, score });
    return score;
  };
  // A narrow mode beside a wide one can give the score two peaks, so the whole range is looked at first.
  for (let i = 0, bandwidth = best.bandwidth; i < HALVINGS_MAX; i++, bandwidth /= 2)
    if (attempt(bandwidth) < best.score - HOPELESS || bandwidth <= least) break;
  for (let i = 0, factor = Math.SQRT2; i < REFINEMENTS; i++, factor = Math.sqrt(factor)) {
    const { bandwidth } = best;
    attempt(bandwidth * factor);
    if (best.bandwidth === bandwidth) attempt(bandwidth / factor);
  }
  return best.bandwidth;
}

/** Scores a bandwidth in a time in line with the values, by merging those that it cannot tell apart. */
class Judge {
  private readonly total: number;
  private readonly centres: Float64Array;
  private readonly masses: Float64Array;
  private readonly heights: Float64Array;
  /** The mean weight of the value that a point of the group has. */
  private readonly owns: Float64Array;

  constructor(private readonly tally: Tally) {
    const { length } = tally.values;
    this.total = sum(tally.weights);
    this.centres = new Float64Array(length);
    this.masses = new Float64Array(length);
    this.heights = new Float64Array(length);
    this.owns = new Float64Array(length);
  }

  /** The mean log density of a value that is left out. */
  score(bandwidth: number): number {
    const { centres, masses, heights, owns, total } = this;
    const { step, spread } = this.tally;
    const groups = this.merge(bandwidth);
    const perHeight = 1 / (total * bandwidth * Math.exp(LOG_ROOT_TWO_PI) * shareLeft(step / bandwidth));
    const floor = OUTLIER_SHARE / (total * spread);
    let score = 0;
    heights.fill(0, 0, groups);
    for (let i = 0; i < groups; i++) {
      let height = heights[i]! + masses[i]! - owns[i]!;
      for (let j = i + 1; j < groups; j++) {
        const z = (centres[j]! - centres[i]!) / bandwidth;
        if (z > REACH) break;
        const bell = Math.exp((-z * z) / 2);
        height += masses[j]! * bell;
        heights[j]! += masses[i]! * bell;
      }
      score += masses[i]! * Math.log(height * perHeight + floor);
    }
    return score / total;
  }

  private merge(bandwidth: number): number {
    const { values, weights } = this.tally;
    let groups = 0;
    for (let i = 0; i < values.length; groups++) {
      const first = values[i]!;
      let [mass, moment, squares] = [0, 0, 0];
      for (; i < values.length && values[i]! - first <= MERGE * bandwidth; i++) {
        mass += weights[i]!;
        moment += weights[i]! * (values[i]! - first);
        squares += weights[i]! * weights[i]!;
      }
      this.centres[groups] = first + moment / mass;
      this.masses[groups] = mass;
      this.owns[groups] = squares / mass;
    }
    return groups;
  }
}

/** Leaving out a rounded value empties its whole step. This is the share of a kernel that falls on the other steps. */
function shareLeft(stepInBandwidths: number): number {
  // By Poisson's summation formula, of which one term is enough.
  const onAllSteps = 1 + 2 * Math.exp(-2 * (Math.PI / stepInBandwidths) ** 2);
  return onAllSteps - stepInBandwidths * Math.exp(-LOG_ROOT_TWO_PI);
}
