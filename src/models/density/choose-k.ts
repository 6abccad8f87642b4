// Likelihood cross-validation of k. The estimate holds more than its share of mass, the more so for the least and the
// largest k, and would be rewarded for that. So each k is divided by its integral around the data, by importance sampling.
import { sum } from '../../math/sum.js';
import { normalQuantile } from '../../math/normal.js';
import { Random } from '../../math/random.js';
import { select } from '../../math/select.js';
import { logCrowding } from './ball.js';
import type { Smoothing } from './method.js';
import type { Point, Sample } from './sample.js';

const PROBES = 400;
const K = { min: 4, max: 1024, growth: Math.SQRT2 };

/** A Gaussian around a probe, from which a point is drawn for the integral. */
interface Cloud {
  centre: Point;
  sd: number;
}

export function chooseK(sample: Sample, { units, radiusMin, k: guessed }: Smoothing): number {
  const { size, dimensions } = sample;
  const candidates = candidatesFor(size);
  const crowdings = (squares: Float64Array): number[] => {
    // From the largest k down, each needs only the distances nearest to the one before, and those tied with them.
    let near = squares;
    return candidates.map((k) => {
      const crowding = logCrowding(near, Math.min(k, near.length), radiusMin, dimensions);
      near = upTo(near, near[Math.min(k, near.length) - 1]!);
      return crowding;
    });
  };

  const clouds: Cloud[] = [];
  const leftOut = sample.probes(PROBES).flatMap((probe) => {
    const centre = sample.point(probe);
    const others = withoutCopies(sample.squaredDistances(centre, units));
    if (others.length === 0) return [];
    clouds.push({ centre, sd: Math.sqrt(select(others, Math.min(guessed, others.length) - 1) / dimensions) });
    return [crowdings(others)];
  });

  const random = new Random(size);
  const ratios = clouds.map(({ centre, sd }) => {
    const point = units.map((unit, j) => centre[j]! + unit * sd * normalQuantile(random.fraction() + 2 ** -33));
    const logChance = logSum(clouds.map((cloud) => logHeight(cloud, point, units)));
    return crowdings(sample.squaredDistances(point, units)).map((crowding) => crowding - logChance);
  });

  const scores = candidates.map(
    (_, c) => sum(leftOut.map((row) => row[c]!)) / leftOut.length - logSum(ratios.map((row) => row[c]!)),
  );
  return candidates[scores.indexOf(Math.max(...scores))] ?? guessed;
}

/** The largest first. */
function candidatesFor(size: number): number[] {
  const candidates: number[] = [];
  for (let k = K.min; k <= Math.min(size / 2, K.max); k = Math.round(k * K.growth)) candidates.unshift(k);
  return candidates;
}

/** A point is left out together with its copies, or they would predict each other. */
function withoutCopies(squares: Float64Array): Float64Array {
  let count = 0;
  for (let i = 0; i < squares.length; i++) if (squares[i]! > 0) squares[count++] = squares[i]!;
  return squares.subarray(0, count);
}

function upTo(squares: Float64Array, limit: number): Float64Array {
  let count = 0;
  for (let i = 0; i < squares.length; i++) if (squares[i]! <= limit * 1.000001) squares[count++] = squares[i]!;
  return squares.subarray(0, count);
}

function logHeight({ centre, sd }: Cloud, point: Point, units: readonly number[]): number {
  let square = 0;
  for (let j = 0; j < units.length; j++) square += ((point[j]! - centre[j]!) / (units[j]! * sd)) ** 2;
  return -square / 2 - units.length * Math.log(sd);
}

function logSum(logs: number[]): number {
  const largest = Math.max(...logs);
  return largest + Math.log(sum(logs.map((log) => Math.exp(log - largest))));
}
