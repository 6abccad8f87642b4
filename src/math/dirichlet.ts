import { sum } from './sum.js';

/** The most probable shares under Dirichlet(alphas), or null where no single point is. Two alphas make a Beta. */
export function dirichletMode(alphas: readonly number[]): number[] | null {
  if (alphas.length === 1) return [1];
  const excess = sum(alphas) - alphas.length;
  if (alphas.every((alpha) => alpha >= 1)) return excess > 0 ? alphas.map((alpha) => (alpha - 1) / excess) : null;
  // An alpha below 1 sends the density to infinity on a whole face of the simplex. Only on a line is that one point.
  const atOneEnd = alphas.length === 2 && alphas.some((alpha) => alpha >= 1);
  return atOneEnd ? alphas.map((alpha) => (alpha < 1 ? 0 : 1)) : null;
}
