import { EventCursor } from '../../events/event-cursor.js';
import type { SchemaSource } from '../../events/records/formats/format.js';
import { RecordReader } from '../../events/records/record-reader.js';
import { asReject } from '../../fields/reject.js';
import { Selection } from '../../fields/selection.js';
import { SourceTimes } from '../join/source-times.js';
import type { Plan } from '../plan/plan.js';
import {
  type Batch,
  type FetchOptions,
  type Log,
  type Position,
  positionAt,
  positionWithin,
  type Source,
} from '../ports/log.js';
import { RecordCursor } from '../ports/records.js';
import { EventFacts } from './event-facts.js';
import { type RejectCounts, RejectWriter } from './rejects.js';
import { RoutePositions } from './route-positions.js';
import { type Router, router } from './routers.js';
import { ShardWriter } from './shard-writer.js';
import { type Output, OUTPUT_BYTES, type Stage } from './stage.js';

const FETCH_BYTES = 1024 * 1024;

export interface RouteProgress {
  /** By model and generation. */
  positions: Record<string, Position>;
  /** The latest event time, for each model that goes by stream time. */
  timesMs?: Record<string, number> | undefined;
  rejects: RejectCounts;
}

/** Where a model with no stored position starts to read. */
export async function routeStart(source: Source, hasState: boolean, log: Log): Promise<Position> {
  const { start } = await log.bounds(source);
  // With no state, the group's copy of the position tells a first start from a Redis that has lost everything.
  // If retention has passed that copy, starting there makes the first fetch report the gap.
  const mirrored = hasState || start === 0 ? undefined : await log.mirroredOffset(source);
  return positionAt(source.topicId, Math.min(start, mirrored ?? start));
}

/** Turns the events of one input partition into observations, and sends each to the shard of its key, id or unit. */
export class RouteStage implements Stage<RouteProgress> {
  readonly paused = undefined;
  readonly times: SourceTimes;
  private readonly positions: RoutePositions;
  private readonly facts: EventFacts;
  private readonly routers: Router[];
  private readonly records: RecordReader;
  private readonly events: EventCursor;
  private readonly learn: ShardWriter;
  private readonly resolve: ShardWriter | undefined;
  private readonly rejects: RejectWriter;
  /** Whether the current record may hold more events. */
  private isInRecord = false;

  constructor(
    private readonly plan: Plan,
    private readonly source: Source,
    stored: RouteProgress | undefined,
    start: Position,
    registry: SchemaSource | undefined,
  ) {
    const { config, topics } = plan;
    const selection = new Selection();
    this.facts = new EventFacts(config.input, selection, plan.startedAtMs ?? NaN);
    this.times = new SourceTimes(plan, source, stored?.timesMs);
    this.learn = new ShardWriter(topics.observations, plan.shards, source);
    this.resolve = topics.ids === undefined ? undefined : new ShardWriter(topics.ids, plan.shards, source);
    const { facts, times, learn, resolve } = this;
    this.routers = plan.models.map((planned) => router(planned, { plan, selection, facts, times, learn, resolve }));
    plan.onRouting?.(times);
    const topic = plan.startedAtMs === undefined ? source.topic : undefined;
    this.records = new RecordReader(config.input, { selection, topic, registry });
    this.events = new EventCursor(selection, config.input.each);
    this.positions = new RoutePositions(plan, stored?.positions ?? {}, start);
    this.rejects = new RejectWriter(topics.rejects, stored?.rejects);
  }

  get offset(): number {
    return this.positions.lowest.offset;
  }

  nextFetch(): FetchOptions & { from: Position } {
    const { from, wait } = this.positions.nextRead();
    return { from, bytesMax: FETCH_BYTES, wait };
  }

  want(): void {
    // Route has no tables.
  }

  prepare({ runs, from }: Batch): Promise<void> {
    return this.records.prepare(new RecordCursor(runs, from.offset));
  }

  *step(batch: Batch): Generator<Output[]> {
    const { from, runs, next } = batch;
    const firstOffsets = this.positions.firstOffsets(batch);
    const firstUnseen = Math.max(...firstOffsets.filter(Number.isFinite));
    const cursor = new RecordCursor(runs, from.offset);
    while (this.routeUntilFull(cursor, firstOffsets, firstUnseen)) {
      // After a commit here the record is read again, and the shards drop what they have had of it.
      this.positions.advance(firstOffsets, from, positionWithin(batch, cursor.offset));
      yield this.takeOutputs(next.epoch);
    }
    this.positions.advance(firstOffsets, from, next);
    yield this.takeOutputs(next.epoch);
  }

  progress(): RouteProgress {
    return { positions: this.positions.toStored(), timesMs: this.times.toStored(), rejects: this.rejects.counts };
  }

  /** Moves to where another stage of the same plan and partition has come to. */
  resume({ positions, timesMs, rejects }: RouteProgress): void {
    this.positions.resume(positions);
    this.times.resume(timesMs);
    this.rejects.counts = { ...rejects };
  }

  /** False once the records have run out. */
  private routeUntilFull(record: RecordCursor, firstOffsets: number[], firstUnseen: number): boolean {
    const { events, rejects } = this;
    for (;;) {
      try {
        if (this.isInRecord && events.next()) this.routeEvent(record, firstOffsets);
        else if (!this.openNext(record)) return false;
      } catch (error) {
        const reject = asReject(error);
        const shown = this.isInRecord ? events.event : record.value;
        if (record.offset >= firstUnseen) rejects.add(reject, this.source, record.offset, null, shown);
      }
      if (this.learn.isFull || this.resolve?.isFull || rejects.bytes >= OUTPUT_BYTES / 2) return true;
    }
  }

  private openNext(record: RecordCursor): boolean {
    this.isInRecord = false;
    // Rejects count only once their record is behind, or reading it again would count them twice.
    this.rejects.count();
    if (!record.next()) return false;
    const json = this.records.read(record);
    if (json) this.events.open(json);
    this.isInRecord = json !== null;
    return true;
  }

  private routeEvent({ offset, timeMs }: RecordCursor, firstOffsets: number[]): void {
    const { routers, events } = this;
    this.facts.moveOn(timeMs);
    for (let i = 0; i < routers.length; i++) {
      try {
        if (offset >= firstOffsets[i]!) routers[i]!(offset, events.index);
      } catch (error) {
        this.rejects.add(asReject(error), this.source, offset, this.plan.models[i]!.name, events.event);
      }
    }
  }

  private takeOutputs(epoch: number): Output[] {
    return [...this.learn.take(epoch), ...(this.resolve?.take(epoch) ?? []), ...this.rejects.take()];
  }
}
