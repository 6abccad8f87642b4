import { isSuperseded, type Plan, stampId } from '../plan/plan.js';
import { type Batch, NO_EPOCH, type Position } from '../ports/log.js';

/**
 * How far each model has read one input partition. A worker moves only the models that it has,
 * so a rolling deploy skips nothing, and a new model starts at the beginning while the others stay live.
 */
export class RoutePositions {
  private readonly others: [string, Position][];
  private readonly ids: string[];
  /** In the order of the plan's models. */
  private readonly own: Position[];
  private catchUpNext = true;

  constructor(plan: Plan, stored: Record<string, Position>, start: Position) {
    this.ids = plan.models.map(stampId);
    this.own = this.ids.map((id) => stored[id] ?? start);
    this.others = Object.entries(stored).filter(([id]) => !this.ids.includes(id) && !isSuperseded(id, plan.ledger));
  }

  get lowest(): Position {
    return this.own.reduce((low, position) => (position.offset < low.offset ? position : low));
  }

  private get highest(): Position {
    return this.own.reduce((high, position) => (position.offset > high.offset ? position : high));
  }

  /** While some model lags, reads take turns between it and the live end. */
  nextRead(): { from: Position; wait: boolean } {
    const { lowest, highest } = this;
    const stray = this.own.find(({ topicId }) => topicId !== highest.topicId);
    if (!stray && lowest.offset === highest.offset) return { from: highest, wait: true };
    this.catchUpNext = !this.catchUpNext;
    return { from: this.catchUpNext ? (stray ?? lowest) : highest, wait: false };
  }

  /** For each model, the first offset that it takes from a batch. Infinity if none. */
  firstOffsets(batch: Batch): number[] {
    return this.own.map((position) => (liesAhead(position, batch) ? position.offset : Infinity));
  }

  /** Moves on the models that have now read up to `next`. An accepted gap may move them back. */
  advance(firstOffsets: number[], from: Position, next: Position): void {
    firstOffsets.forEach((first, i) => {
      if (first === from.offset || (first < next.offset && next.topicId === from.topicId)) this.own[i] = next;
    });
  }

  resume(stored: Record<string, Position>): void {
    this.ids.forEach((id, i) => (this.own[i] = stored[id]!));
  }

  toStored(): Record<string, Position> {
    const all = [...this.others, ...this.ids.map((id, i): [string, Position] => [id, this.own[i]!])];
    return Object.fromEntries(all.sort(([a], [b]) => (a < b ? -1 : 1)));
  }
}

/**
 * Whether reading on from the start of the batch leads to the position. One from before a truncation has an epoch too
 * low for its offset. Its model must stay out, so that a fetch of its own meets the gap.
 */
function liesAhead({ topicId, offset, epoch }: Position, { from, next }: Batch): boolean {
  if (topicId !== from.topicId || offset < from.offset) return false;
  return epoch === NO_EPOCH || epoch >= (offset === from.offset ? from : next).epoch;
}
