import type { Random } from '../../../math/random.js';
import { parentsFirst } from '../structure.js';
import { type Graph, parentsOf, scoreOf } from './graph.js';
import { type Family, GAIN_MIN, type Space } from './space.js';

/** The most variables that one throw moves. */
const THROWN_MAX = 4;

/** An order of the variables, in which each has chosen its parents among those before it. */
class Ordering {
  private constructor(
    private readonly space: Space,
    readonly graph: Graph,
    private readonly order: number[],
    private readonly placeOf: number[],
  ) {}

  static of(space: Space, graph: Graph): Ordering {
    const order = parentsFirst(parentsOf(graph));
    const placeOf = graph.map((_, variable) => order.indexOf(variable));
    return new Ordering(space, [...graph], order, placeOf);
  }

  copy(): Ordering {
    this.space.spend(100 + 3 * this.order.length);
    return new Ordering(this.space, this.graph.slice(), this.order.slice(), this.placeOf.slice());
  }

  /** The order with this variable at its best place. */
  bestFor(variable: number): Ordering {
    let best: Ordering | undefined;
    let bestGain = GAIN_MIN;
    for (const direction of [-1, 1]) {
      const trial = this.copy();
      for (let gain = 0; (gain += trial.shift(variable, direction)) > -Infinity;)
        if (gain > bestGain) [best, bestGain] = [trial.copy(), gain + GAIN_MIN];
    }
    return best ?? this;
  }

  /** Moves a variable by one place and gives the gain, or -Infinity if an end or a required arc is in the way. */
  shift(variable: number, direction: number): number {
    const { space, graph, order, placeOf } = this;
    const place = placeOf[variable]! + Math.min(direction, 0);
    if (place < 0 || place + 1 >= order.length) return -Infinity;
    const early = graph[order[place]!]!;
    const late = graph[order[place + 1]!]!;
    const freed = late.parents.includes(early.child) ? space.toggle(late, early.child) : late;
    if (freed.score === -Infinity) return -Infinity;
    order[(placeOf[late.child] = place)] = late.child;
    order[(placeOf[early.child] = place + 1)] = early.child;
    space.spend(30);
    if (freed !== late) graph[late.child] = this.settle(freed);
    const joined = space.toggle(early, late.child);
    if (joined.score > early.score + GAIN_MIN) graph[early.child] = this.settle(joined);
    return graph[early.child]!.score + graph[late.child]!.score - early.score - late.score;
  }

  /** Adds or drops the parent that gains most, until none does. */
  private settle(family: Family): Family {
    const { space, order } = this;
    const place = this.placeOf[family.child]!;
    for (;;) {
      let best = family;
      for (let i = 0; i < place; i++) {
        const other = space.toggle(family, order[i]!);
        if (other.score > best.score + GAIN_MIN) best = other;
      }
      space.spend(6 * place);
      if (best === family) return family;
      family = best;
    }
  }
}

/**
 * Search over orderings. Moving one variable can turn many arcs at once, which no change of a single arc can.
 * From each peak it throws a few related variables out of place and climbs again, until `patience` throws gain nothing.
 */
export function orderings(space: Space, start: Graph, random: Random, workMax: number, patience: number): Graph {
  function climb(ordering: Ordering, unsettled: Set<number>): Ordering {
    // A set's loop also visits what is added during it.
    for (const variable of unsettled) {
      if (space.work >= workMax) break;
      unsettled.delete(variable);
      const next = ordering.bestFor(variable);
      if (next !== ordering) for (const touched of changed(ordering.graph, next.graph)) unsettled.add(touched);
      ordering = next;
    }
    return ordering;
  }

  const everyVariable = (): Set<number> => new Set(random.shuffle(start.map(({ child }) => child)));
  let best = climb(Ordering.of(space, start), everyVariable());
  for (let idle = 0; idle < patience && space.work < workMax; idle++) {
    const thrown = best.copy();
    let variable = random.below(space.size);
    for (let left = 1 + random.below(THROWN_MAX); left > 0; left--) {
      const direction = random.below(2) ? 1 : -1;
      for (let places = 1 + random.below(space.size); places > 0; places--) thrown.shift(variable, direction);
      variable = relative(best.graph, variable, random);
    }
    const found = climb(thrown, new Set(random.shuffle(changed(best.graph, thrown.graph))));
    const gain = scoreOf(found.graph) - scoreOf(best.graph);
    if (gain > GAIN_MIN) idle = -1;
    if (gain > -GAIN_MIN) best = found;
  }
  return best.graph;
}

/** The members of every family that differs. */
function changed(before: Graph, after: Graph): number[] {
  return before.flatMap((family, i) => (family === after[i] ? [] : [i, ...family.parents, ...after[i]!.parents]));
}

/** A parent or a child, if it has any. */
function relative(graph: Graph, variable: number, random: Random): number {
  const children = graph.filter(({ parents }) => parents.includes(variable)).map(({ child }) => child);
  const relatives = [...graph[variable]!.parents, ...children];
  return relatives[random.below(relatives.length)] ?? variable;
}
