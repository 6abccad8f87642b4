import { isSuperseded, type ModelStamp, type Plan, stampId, stampOf } from '../plan/plan.js';
import { partitionName, type Source } from '../ports/log.js';
import { orderRecord } from '../stages/observations.js';
import type { Output } from '../stages/stage.js';
import type { Tick } from './stream-time.js';

/** The latest event time that one model has read in an input partition. NaN until there is one. */
export interface SourceTime {
  timeMs: number;
}

/** How far in event time one input partition has been read, for each model that goes by stream time. */
export class SourceTimes {
  private readonly own = new Map<ModelStamp, SourceTime>();

  constructor(
    private readonly plan: Plan,
    private readonly source: Source,
    private readonly stored: Record<string, number> = {},
  ) {}

  get areFollowed(): boolean {
    return this.own.size > 0;
  }

  /** The model's router keeps what this gives up to date. */
  follow(model: ModelStamp): SourceTime {
    const time = { timeMs: this.stored[stampId(model)] ?? NaN };
    this.own.set(model, time);
    return time;
  }

  /** For every shard. They must be sent after all that has been routed so far. */
  ticks(atMs: number, isQuiet: boolean): Output[] {
    const { topics, sources, shards } = this.plan;
    // A topic that does not exist yet counts as one partition, so that it is waited for.
    const inputs = topics.inputs.map((topic): [string, number] => [
      topic,
      sources.filter((source) => source.topic === topic).length || 1,
    ]);
    const source = partitionName(this.source);
    const ticks = [...this.own].map(([planned, { timeMs }]): Tick => {
      const model = stampOf(planned);
      return { type: 'tick', model, source, inputs, timeMs: Number.isNaN(timeMs) ? null : timeMs, atMs, isQuiet };
    });
    const records = orderRecord(...ticks);
    return Array.from({ length: shards }, (_, partition) => ({ to: { topic: topics.ids!, partition }, records }));
  }

  resume(stored: Record<string, number> = {}): void {
    for (const [model, time] of this.own) time.timeMs = stored[stampId(model)] ?? NaN;
  }

  /** With those of the models that this worker lacks. */
  toStored(): Record<string, number> | undefined {
    const times = new Map(Object.entries(this.stored).filter(([id]) => !isSuperseded(id, this.plan.ledger)));
    for (const [model, { timeMs }] of this.own) if (!Number.isNaN(timeMs)) times.set(stampId(model), timeMs);
    return times.size > 0 ? Object.fromEntries(times) : undefined;
  }
}
