import { cellsOf, type Factor, multiply } from './factor.js';

/** An order in which to sum variables out, and the multiplications that it takes. */
export interface EliminationPlan {
  order: number[];
  work: number;
}

/** Sums out, each time, the variable whose factors have the smallest product. `scopes` are the factors' variables. */
export function planFor(scopes: number[][], kept: readonly number[], sizes: readonly number[]): EliminationPlan {
  const around = new Map<number, Set<number>>();
  const join = (variables: number[]): void => {
    for (const variable of variables) {
      if (!around.has(variable)) around.set(variable, new Set());
      for (const other of variables) around.get(variable)!.add(other);
    }
  };
  scopes.forEach(join);
  const costs = new Map<number, number>();
  const price = (variable: number): void => {
    if (!kept.includes(variable)) costs.set(variable, cellsOf(around.get(variable)!, sizes));
  };
  for (const variable of around.keys()) price(variable);

  const plan: EliminationPlan = { order: [], work: 0 };
  let left = scopes;
  while (costs.size > 0) {
    let [next, least] = [-1, Infinity];
    for (const [variable, cost] of costs) if (cost <= least) [next, least] = [variable, cost];
    const others = [...around.get(next)!].filter((variable) => variable !== next);
    const untouched = left.filter((scope) => !scope.includes(next));
    plan.order.push(next);
    plan.work += least * (left.length - untouched.length);
    left = [...untouched, others];
    costs.delete(next);
    join(others);
    for (const variable of others) around.get(variable)!.delete(next);
    others.forEach(price);
  }
  plan.work += left.length * cellsOf(kept, sizes);
  return plan;
}

/** Variable elimination. The result is `values` times exp(`logScale`), so that much evidence cannot underflow. */
export function eliminate(
  factors: Factor[],
  { order }: EliminationPlan,
  kept: number[],
  sizes: readonly number[],
): { values: Float64Array; logScale: number } {
  let logScale = 0;
  function productOf(some: Factor[], variables: number[]): Factor {
    let product: Factor = { variables: [], values: Float64Array.of(1) };
    some.forEach((factor, i) => {
      product = multiply(product, factor, i === some.length - 1 ? variables : variablesOf([product, factor]), sizes);
      const { values } = product;
      let top = 0;
      for (let cell = 0; cell < values.length; cell++) top = Math.max(top, values[cell]!);
      if (top > 0) for (let cell = 0; cell < values.length; cell++) values[cell]! /= top;
      logScale += Math.log(top);
    });
    return product;
  }

  for (const variable of order) {
    const touched = factors.filter(({ variables }) => variables.includes(variable));
    const others = variablesOf(touched).filter((other) => other !== variable);
    factors = [...factors.filter((factor) => !touched.includes(factor)), productOf(touched, others)];
  }
  const { values } = productOf(factors, kept);
  return { values, logScale };
}

function variablesOf(factors: Factor[]): number[] {
  return [...new Set(factors.flatMap(({ variables }) => variables))];
}
