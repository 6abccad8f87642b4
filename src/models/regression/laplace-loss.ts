// The parts of the loss that a Laplace regression minimises when it revises its held sites.
import { cellsOf, RESPONSE, zeros } from '../../math/regression/cross-products.js';
import type { Quadratic } from '../../math/regression/least-absolute.js';
import type { Site } from './sites.js';

/** A residual below this share of the values is rounding. */
const ROUNDING = 1e-13;

/** The far residuals are cut short. Only their sign counts, and the solver would take many steps to come down from them. */
export function residualsOf(held: Site[], fitted: number[]): { residuals: number[]; tolerance: number } {
  const whole = held.map(({ row }, i) => row[RESPONSE]! - fitted[i]!);
  const [residualSize, valueSize] = [typical(whole), typical(fitted)];
  const residuals = whole.map((residual, i) => {
    const far = 1e6 * residualSize + 1e3 * (valueSize + Math.abs(fitted[i]!)) || Infinity;
    return Math.max(-far, Math.min(residual, far));
  });
  return { residuals, tolerance: 1e-9 * residualSize + 0.01 * ROUNDING * valueSize };
}

/** Whitened, all sites together have the identity for curvature, and no slope. The settled ones have what the held leave. */
export function settledLoss(held: Site[], whitened: number[][], fitted: number[], scale: number): Quadratic {
  const size = whitened[0]!.length;
  const [curvature, slope] = [zeros(cellsOf(size)), zeros(size)];
  if (scale === 0) return { curvature, slope };
  for (let j = 1; j <= size; j++) curvature[cellsOf(j) - 1] = scale;
  held.forEach(({ weight, pull }, i) => {
    const row = whitened[i]!;
    for (let j = 0, at = 0; j < size; j++) {
      const part = scale * weight * row[j]!;
      slope[j]! += part * (pull - fitted[i]!);
      for (let k = 0; k <= j; k++) curvature[at++]! -= part * row[k]!;
    }
  });
  return { curvature, slope };
}

/** A residual's size, or 0 if rounding and the solver's `error` could account for it. */
export function sizeOf(residual: number, row: number[], error = 0): number {
  return Math.abs(residual) > error + ROUNDING * Math.abs(row[RESPONSE]!) ? Math.abs(residual) : 0;
}

/** The median size. */
function typical(values: number[]): number {
  return Float64Array.from(values.map(Math.abs)).sort()[(values.length - 1) >> 1]!;
}
