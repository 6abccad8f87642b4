import { sum } from '../../math/sum.js';
import { type Codec, numbersCodec } from '../model.js';

/** Residuals are summed up this many at a time. */
const BLOCK = 32;
/** The estimates rest on about this many of the latest, so that an early misfit does not stay in them. */
const REMEMBERED = 1024;

/** How large a Laplace regression's residuals are, by measures that the largest quarter of them cannot move. */
export interface ResidualScale {
  /** The Laplace distribution's scale. */
  noise: number;
  /** 1 / (2 × their density at 0), on which a median's precision depends whatever their distribution. */
  sparsity: number;
  /** How many residuals are behind these. */
  count: number;
  /** The sizes of those that wait for a full block. */
  waiting: number[];
}

export const residualScaleCodec: Codec<ResidualScale> = {
  write: ({ noise, sparsity, count, waiting }, out) =>
    numbersCodec.write(waiting, out.number(noise).number(sparsity).varint(count)),
  read: (from) => ({
    noise: from.number(),
    sparsity: from.number(),
    count: from.varint(),
    waiting: numbersCodec.read(from),
  }),
};

/** For the sizes of some residuals, smallest first. */
export function scaleOf(sizes: number[]): ResidualScale {
  const count = sizes.length;
  if (count === 0) return { noise: 0, sparsity: 0, count, waiting: [] };
  // The sizes are exponential. The largest count as censored.
  const [quarter, most] = [Math.ceil(count / 4), Math.ceil(0.75 * count)];
  const noise = (sum(sizes.slice(0, most)) + (count - most) * sizes[most - 1]!) / most;
  // A sample quantile's logarithm falls short by about 1 / 2k.
  const sparsity = Math.max(noise / 2, (sizes[quarter - 1]! * count) / (quarter - 0.5));
  return { noise, sparsity, count, waiting: [] };
}

/** Under a half-life, it remembers no more residuals than the key's weight stands for. */
export function addResidual(scale: ResidualScale, size: number, weight: number): void {
  if (scale.waiting.push(size) < BLOCK) return;
  const block = scaleOf(scale.waiting.splice(0).sort((a, b) => a - b));
  scale.count = Math.min(scale.count + BLOCK, REMEMBERED, BLOCK + Math.ceil(weight));
  const blend = (old: number, latest: number): number => {
    const share = BLOCK / scale.count;
    return old > 0 && latest > 0 ? old * Math.exp(share * Math.log(latest / old)) : old + share * (latest - old);
  };
  scale.noise = blend(scale.noise, block.noise);
  scale.sparsity = blend(scale.sparsity, block.sparsity);
}
