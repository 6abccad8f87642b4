import { deadlinesTable, type HeldJoin } from '../join/joiner.js';
import { isSuperseded, type ModelStamp, type Plan, type PlannedModel, stampId, stampOf } from '../plan/plan.js';
import { definitionChanged } from '../plan/settle.js';
import { Outage } from '../ports/errors.js';
import { type Batch, type FetchOptions, type Position, positionWithin, type Source } from '../ports/log.js';
import { RecordCursor } from '../ports/records.js';
import type { Table } from '../state/table.js';
import type { TaskState } from '../state/task-state.js';
import { type FittedPrior, ObservationCursor, type Order, readInternalRecord } from './observations.js';
import { beforeAll, isAfter, type Place } from './place.js';
import { type RejectCounts, RejectWriter } from './rejects.js';
import type { Output, Stage } from './stage.js';

const FETCH_BYTES = 256 * 1024;

export interface ShardProgress {
  shards: number;
  position: Position;
  /** By model and generation, which also names the model's table. */
  models: Record<string, HeldModel>;
  rejects: RejectCounts;
  paused?: string;
}

/** What a shard keeps of a model, apart from its table. */
export interface HeldModel extends ModelStamp {
  /** The highest origin applied from each source partition. Whatever is not above it is a replay. */
  marks: Record<string, Place>;
  /** How many observations have been applied. */
  updates: number;
  /** In learn, with `prior: fit`. */
  fitted?: FittedPrior;
  /** In learn, for a model with a study: how many keys have had an update since their last one. */
  unstudied?: number;
  /** In resolve, with `input.rememberIds`. */
  clock?: { timeMs: number; bySource: Record<string, number> };
  /** In resolve, for a model with a join. */
  join?: HeldJoin;
}

export type Apply = (observation: ObservationCursor) => void;

export type FollowUp = 'done' | 'full' | 'unloaded';

interface Handler {
  held: HeldModel;
  table: Table;
  apply: Apply;
}

/** What resolve and learn share: they read a shard of an internal topic, drop its replays, and keep a table for each model. */
export abstract class ShardStage implements Stage<ShardProgress> {
  paused: string | undefined;
  rest: Batch | undefined;
  protected position: Position;
  private readonly held: Record<string, HeldModel>;
  protected readonly rejects: RejectWriter;
  private readonly handlers = new Map<string, Handler>();

  protected constructor(
    protected readonly plan: Plan,
    protected readonly source: Source,
    protected readonly state: TaskState<ShardProgress>,
  ) {
    const { stored } = state;
    this.position = stored?.position ?? plan.ledger.firstPosition(source.topic);
    this.rejects = new RejectWriter(plan.topics.rejects, stored?.rejects);
    const storedModels = Object.entries(stored?.models ?? {});
    for (const [id, { join }] of storedModels.filter(([id]) => isSuperseded(id, plan.ledger))) {
      state.dropTable(id);
      if (join) state.dropTable(deadlinesTable(id));
    }
    this.held = Object.fromEntries(storedModels.filter(([id]) => !isSuperseded(id, plan.ledger)));
  }

  protected abstract isFull(): boolean;
  protected abstract takeOutputs(): Output[];
  /** Tells the tables what an order will need. */
  protected abstract wantFor(order: Order): void;
  protected abstract obey(order: Order): void;

  /** The models that a worker must have to obey an order. */
  protected neededFor(order: Order): ModelStamp[] {
    return order.type === 'finding' ? [order.model] : [];
  }

  /** Goes on with whatever a record has set off, until that is done, an output is full or a page is missing. */
  protected followUp(): FollowUp {
    return 'done';
  }

  /** Says how the observations of one of the plan's models are applied. */
  protected handle(planned: PlannedModel, applier: (held: HeldModel, table: Table) => Apply): void {
    const { name, generation, definition } = planned;
    // Its table is gone, so learning it would publish counts that start from nothing. The next plan is due soon.
    if (Object.values(this.held).some((other) => other.name === name && other.generation > generation))
      throw new Outage(`the model ${name} has been rebuilt since this worker last read the ledger`);
    const id = stampId(planned);
    const held = this.hold(planned);
    if (held.definition !== definition) throw definitionChanged([name]);
    const table = this.state.table(id);
    this.handlers.set(id, { held, table, apply: applier(held, table) });
  }

  /** Starts an empty table if the model is new to the shard. */
  protected hold(model: ModelStamp): HeldModel {
    this.state.table(stampId(model));
    return (this.held[stampId(model)] ??= { ...stampOf(model), marks: {}, updates: 0 });
  }

  /** Whether or not this worker has the model. */
  protected heldOf(model: string): HeldModel[] {
    return Object.values(this.held).filter(({ name }) => name === model);
  }

  protected tablesOf(model: string): Table[] {
    return this.heldOf(model).map((held) => this.state.table(stampId(held)));
  }

  get offset(): number {
    return this.position.offset;
  }

  nextFetch(): FetchOptions & { from: Position } {
    return { from: this.position, bytesMax: FETCH_BYTES, wait: true };
  }

  want({ from, runs }: Batch): void {
    const allCached = [...this.handlers.values()].every(({ table }) => table.cache.isComplete);
    for (const cursor = new RecordCursor(runs, from.offset); cursor.next();) {
      const record = readInternalRecord(cursor.value, this.source.topic);
      if (!(record instanceof ObservationCursor)) this.wantFor(record);
      else if (!allCached) {
        const tables = record.models.map((stamp) => this.handlers.get(stampId(stamp))?.table);
        while (record.next()) tables[record.slot]?.want(record.key);
      }
    }
  }

  *step(batch: Batch): Generator<Output[]> {
    const { from, runs, next } = batch;
    this.rest = undefined;
    for (const cursor = new RecordCursor(runs, from.offset); cursor.next();) {
      // A commit in the middle of a record is safe: the record is read again, and the marks drop what was applied.
      this.position = positionWithin(batch, cursor.offset);
      const record = readInternalRecord(cursor.value, this.source.topic);
      const isOrder = !(record instanceof ObservationCursor);
      this.paused = this.reasonToPause(isOrder ? this.neededFor(record) : record.models);
      if (this.paused) break;
      if (isOrder) this.obey(record);
      else while (this.applyUntilFull(record)) yield this.takeOutputs();
      if (yield* this.finishRecord()) continue;
      // So is stopping here, since an order that is obeyed twice in a row changes nothing the second time.
      this.rest = { from: this.position, runs, next };
      break;
    }
    if (!this.paused && !this.rest) this.position = next;
    yield this.takeOutputs();
  }

  /** False if pages must be loaded first. */
  protected *finishRecord(): Generator<Output[], boolean> {
    for (;;) {
      const state = this.followUp();
      if (state !== 'full') return state === 'done';
      yield this.takeOutputs();
    }
  }

  progress(): ShardProgress {
    const { plan, position, held, rejects, paused } = this;
    return { shards: plan.shards, position, models: held, rejects: rejects.counts, paused };
  }

  /** Skipping an observation would lose it for good, so only those of retired and rebuilt models are skipped. */
  private reasonToPause(stamps: ModelStamp[]): string | undefined {
    const { ledger } = this.plan;
    for (const stamp of stamps) {
      const handler = this.handlers.get(stampId(stamp));
      if (handler && handler.held.definition !== stamp.definition) throw definitionChanged([stamp.name]);
      const latest = ledger.models.get(stamp.name);
      const isRetired = latest?.retired && latest.generation === stamp.generation;
      if (handler || isRetired || isSuperseded(stampId(stamp), ledger)) continue;
      return `it holds observations for the model ${stamp.name} (generation ${stamp.generation}), which this worker lacks. Deploy a config that has the model, or list it under retired.`;
    }
    return undefined;
  }

  /** False once the record has run out. */
  private applyUntilFull(record: ObservationCursor): boolean {
    const origin = originOf(record.source);
    const handlers = Array.from(record.models, (stamp) => this.handlers.get(stampId(stamp)));
    const marks = Array.from(handlers, (handler) => handler?.held.marks[origin] ?? beforeAll());
    while (record.next()) {
      const handler = handlers[record.slot];
      const mark = marks[record.slot]!;
      if (!handler || !isAfter(record.epoch, record.offset, record.index, mark)) continue;
      if (mark[0] === -Infinity) handler.held.marks[origin] = mark;
      mark[0] = record.epoch;
      mark[1] = record.offset;
      mark[2] = record.index;
      handler.held.updates++;
      handler.apply(record);
      if (this.isFull()) return true;
    }
    return false;
  }
}

export function originOf({ topicId, partition }: Source): string {
  return `${topicId}:${partition}`;
}
