import { Span } from '../../bytes/span.js';
import type { ByteWriter } from '../../bytes/writer.js';
import { isResolved } from '../../config/topics.js';
import { asReject } from '../../fields/reject.js';
import type { Join } from '../../models/join.js';
import { deadlinesTable, Joiner, startJoin } from '../join/joiner.js';
import { type ModelStamp, type Plan, type PlannedModel, stampId } from '../plan/plan.js';
import { type Batch, bytesIn, type Source } from '../ports/log.js';
import type { Table } from '../state/table.js';
import type { TaskState } from '../state/task-state.js';
import { IdClock } from './id-clock.js';
import type { Erasure, Order } from './observations.js';
import { editClaims, Resolver } from './resolver.js';
import { type Apply, type FollowUp, type HeldModel, type ShardProgress, ShardStage } from './shard-stage.js';
import { ShardWriter } from './shard-writer.js';
import { type Output, OUTPUT_BYTES } from './stage.js';

/** Ids are swept somewhat faster than they come: a page for each this many bytes of a batch. */
const BYTES_PER_SWEPT_PAGE = 256;

/** A value passes through as its model's codec wrote it. */
const AS_ENCODED = { write: ({ bytes, start, end }: Span, out: ByteWriter): unknown => out.copy(bytes, start, end) };

interface Sweep {
  table: Table;
  clock: IdClock;
  nextPage: number;
  /** The pages to sweep after this batch. */
  pages: number[];
}

/**
 * Settles the versions of each event id in one shard, and turns repeats, corrections and deletes into observations.
 * For a model with a join, it does so within each unit, and matures the units as stream time passes.
 */
export class ResolveStage extends ShardStage {
  private readonly writer: ShardWriter;
  private readonly sweeps: Sweep[] = [];
  /** By model and generation. */
  private readonly joiners = new Map<string, Joiner>();

  constructor(plan: Plan, source: Source, state: TaskState<ShardProgress>) {
    super(plan, source, state);
    this.writer = new ShardWriter(plan.topics.observations, plan.shards, source);
    for (const planned of plan.models.filter(({ model }) => isResolved(plan.config, model))) {
      const { join } = planned.model;
      this.handle(planned, (held, table) =>
        join ? this.joinUnits(planned, join, held, table) : this.settleIds(planned, held, table),
      );
    }
  }

  private settleIds(planned: PlannedModel, held: HeldModel, table: Table): Apply {
    const { config, onResolved } = this.plan;
    const { time, rememberIds } = config.input;
    const clock = rememberIds === undefined ? undefined : new IdClock(held, rememberIds);
    if (clock) this.sweeps.push({ table, clock, nextPage: held.updates % table.size.pages, pages: [] });
    const resolver = new Resolver(table, this.writer.sender(planned, AS_ENCODED), time !== undefined, clock);
    return (entry) => {
      const resolution = resolver.resolve(entry, entry.key, entry.encoded, this.position.offset);
      onResolved?.(planned.name, resolution);
    };
  }

  private joinUnits(planned: PlannedModel, join: Join, held: HeldModel, units: Table): Apply {
    const { config, onResolved } = this.plan;
    const joiner = new Joiner({
      join,
      input: config.input,
      held: (held.join ??= startJoin()),
      units,
      deadlines: this.state.table(deadlinesTable(stampId(planned))),
      offset: () => this.position.offset,
      send: this.writer.sender(planned, planned.model.observationCodec),
    });
    this.joiners.set(stampId(planned), joiner);
    return (entry) => {
      try {
        const resolution = joiner.take(entry);
        if (resolution) onResolved?.(planned.name, resolution);
      } catch (error) {
        this.rejects.add(asReject(error), entry.source, entry.offset, planned.name, null);
      }
    };
  }

  /** Maturing may take any number of loads, so the batch's own keys are left until it is done. */
  private get isBehind(): boolean {
    return [...this.joiners.values()].some(({ isBehind }) => isBehind);
  }

  override want(batch: Batch): void {
    if (this.isBehind) return this.joiners.forEach((joiner) => joiner.want());
    super.want(batch);
    const bytes = bytesIn(batch);
    for (const sweep of this.sweeps) {
      const { pages } = sweep.table.size;
      const length = Math.min(Math.ceil(bytes / BYTES_PER_SWEPT_PAGE / this.sweeps.length), pages);
      sweep.pages = Array.from({ length }, () => (sweep.nextPage = (sweep.nextPage + 1) % pages));
      for (const page of sweep.pages) sweep.table.wantPage(page);
    }
  }

  override *step(batch: Batch): Generator<Output[]> {
    if (this.isBehind) {
      this.rest = batch;
      yield* this.finishRecord();
      yield this.takeOutputs();
      return;
    }
    // A forgotten id already reads as absent, so it makes no difference when a sweep gets to it.
    for (const { table, clock, pages } of this.sweeps)
      for (const page of pages) editClaims(table, page, ({ seenAtMs }) => !clock.hasForgotten(seenAtMs));
    yield* super.step(batch);
  }

  protected override followUp(): FollowUp {
    for (const joiner of this.joiners.values()) {
      for (let state = joiner.matureOne(); state !== 'none'; state = joiner.matureOne()) {
        if (state === 'unloaded') return state;
        if (this.isFull()) return 'full';
      }
    }
    return 'done';
  }

  protected isFull(): boolean {
    return this.writer.isFull || this.rejects.bytes >= OUTPUT_BYTES;
  }

  protected takeOutputs(): Output[] {
    this.rejects.count();
    return [...this.writer.take(this.position.epoch), ...this.rejects.take()];
  }

  /** Only a model's own join can read its units. */
  protected override neededFor(order: Order): ModelStamp[] {
    if (order.type === 'tick' || order.type === 'erase-unit') return [order.model];
    return order.type === 'erase' || order.type === 'erased' ? this.heldOf(order.model).filter(({ join }) => join) : [];
  }

  protected wantFor(order: Order): void {
    if (order.type === 'erase') this.eachPageOf(order, (table, page) => table.wantPage(page));
    if (order.type === 'erase-unit')
      for (const table of this.tablesOf(order.model.name)) table.want(Span.of(order.unit));
  }

  protected obey(order: Order): void {
    const joiners = this.neededFor(order).flatMap((model) => this.joiners.get(stampId(model)) ?? []);
    if (order.type === 'tick') joiners[0]?.hear(order);
    else if (order.type === 'erase-unit') joiners[0]?.eraseUnit(Span.of(order.unit));
    else if (order.type === 'erased') joiners[0]?.reopen(order.key);
    else if (order.type === 'erase') this.erase(order);
  }

  private erase(order: Erasure): void {
    const erased = Span.of(order.key);
    this.eachPageOf(order, (table, page, held) => {
      if (held.join) return this.joiners.get(stampId(held))?.eraseKey(order.key, page);
      editClaims(table, page, (claim) => {
        claim.contributions = claim.contributions.filter(({ key }) => !key.equals(erased));
        return true;
      });
    });
  }

  /** The count is a power of two that divides a table's first size, so a key stays in its slice as pages split. */
  private eachPageOf(
    { model, slice = { index: 0, count: 1 } }: Erasure,
    visit: (table: Table, page: number, held: HeldModel) => void,
  ): void {
    for (const held of this.heldOf(model)) {
      const table = this.state.table(stampId(held));
      for (let page = slice.index; page < table.size.pages; page += slice.count) visit(table, page, held);
    }
  }
}
