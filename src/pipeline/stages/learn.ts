import { ByteReader } from '../../bytes/reader.js';
import { Span } from '../../bytes/span.js';
import { modelOf } from '../../config/models.js';
import { asReject } from '../../fields/reject.js';
import type { Assessment } from '../../models/model.js';
import { isSuperseded, type Plan, stampId } from '../plan/plan.js';
import type { Log, Source } from '../ports/log.js';
import type { TaskState } from '../state/task-state.js';
import { Agenda } from '../studies/agenda.js';
import { ModelKeys, type Room } from './model-keys.js';
import {
  Change,
  type Erasure,
  type FittedPrior,
  type NewPrior,
  type ObservationCursor,
  type Order,
} from './observations.js';
import { Publisher } from './publisher.js';
import { type ShardProgress, ShardStage } from './shard-stage.js';
import { type Output, OUTPUT_BYTES } from './stage.js';

/** A shard lists this many of a model's keys for study. It finds any more in the store. */
const AGENDA_KEYS_MAX = 4096;
/** For each model's decoded keys. A file has one shard, which gets the room of a worker's usual four. */
const SHARD_ROOM: Room = { keys: 4096, bytes: 16 * 2 ** 20 };
const FILE_ROOM: Room = { keys: 4 * SHARD_ROOM.keys, bytes: 4 * SHARD_ROOM.bytes };

/** Applies the observations of one shard to their keys, and publishes a prediction for each. */
export class LearnStage extends ShardStage {
  private readonly keys = new Map<string, ModelKeys>();
  private readonly reader = new ByteReader();

  static async open(plan: Plan, source: Source, state: TaskState<ShardProgress>, log: Log): Promise<LearnStage> {
    const stage = new LearnStage(plan, source, state, await Publisher.open(plan, source, log));
    plan.onLearning?.(source, stage.studied);
    return stage;
  }

  private constructor(
    plan: Plan,
    source: Source,
    state: TaskState<ShardProgress>,
    private readonly publisher: Publisher,
  ) {
    super(plan, source, state);
    const [agendaKeysMax, room] =
      plan.startedAtMs === undefined ? [AGENDA_KEYS_MAX, SHARD_ROOM] : [Infinity, FILE_ROOM];
    for (const planned of plan.models) {
      this.handle(planned, (held, table) => {
        const model = held.fitted ? modelOf(plan.config, planned.name, held.fitted.prior) : planned.model;
        const agenda = model.study && new Agenda(model.study, agendaKeysMax);
        const keys = new ModelKeys(planned, model, held, table, agenda, room);
        const isScored = planned.settings.score;
        this.keys.set(stampId(planned), keys);
        return (observation) => this.learn(keys, isScored, observation);
      });
    }
  }

  /** The keys of each model that has a study. */
  get studied(): ModelKeys[] {
    return [...this.keys.values()].filter(({ agenda }) => agenda);
  }

  /** Every commit starts here, so this is where the tables catch up with the keys that are kept decoded. */
  override progress(): ShardProgress {
    for (const keys of this.keys.values()) keys.writeAllBack();
    return super.progress();
  }

  protected isFull(): boolean {
    return this.publisher.bytes + this.rejects.bytes >= OUTPUT_BYTES;
  }

  protected takeOutputs(): Output[] {
    this.rejects.count();
    return [...this.publisher.take(), ...this.rejects.take()];
  }

  protected wantFor(order: Order): void {
    if (order.type === 'erase') for (const table of this.tablesOf(order.model)) table.want(Span.of(order.key));
    if (order.type === 'finding') this.keys.get(stampId(order.model))?.table.want(Span.of(order.key));
  }

  protected obey(order: Order): void {
    if (order.type === 'erase') this.erase(order);
    else if (order.type === 'prior') this.adopt(order);
    else if (order.type === 'finding') this.keys.get(stampId(order.model))?.adopt(order);
  }

  private learn(keys: ModelKeys, isScored: boolean, observation: ObservationCursor): void {
    const { position } = this;
    const { change, key, timeMs } = observation;
    const isKnown = keys.open(key);
    const { state } = keys;
    const { name } = keys.planned;
    const { model, stats } = state;
    const value = model.observationCodec.read(this.reader.moveTo(observation.encoded.bytes, observation.encoded.start));
    let assessment: Assessment | null | undefined;

    if (change === Change.Retract || change === Change.Withdraw) {
      // The key has been erased, and what there was to take back has gone with it.
      if (!isKnown) return;
      model.retract!(stats, value, timeMs);
    } else {
      if (isScored && change === Change.Add) assessment = model.assess(stats, value, timeMs) ?? null;
      try {
        model.observe(stats, value, timeMs);
      } catch (error) {
        this.rejects.add(asReject(error), observation.source, observation.offset, name, null);
        // The earlier version may have been withdrawn just before, and that has yet to be published.
        if (change === Change.Add || !isKnown) return;
      }
      this.plan.onObserved?.(value);
      if (assessment !== undefined) this.plan.onAssessed?.(name, assessment);
    }

    const isUpdate = change !== Change.Withdraw;
    if (isUpdate) state.seq++;
    state.timeMs = timeMs;
    if (observation.label.length > 0) state.label = observation.label;
    keys.save(position.offset);
    if (isUpdate && this.publisher.claim(position.epoch, position.offset, observation.ordinal))
      this.publisher.prediction(state, key, assessment);
  }

  private erase({ model, key }: Erasure): void {
    for (const keys of this.keys.values()) if (keys.planned.name === model) keys.erase(Span.of(key));
    // This worker may lack the model.
    for (const table of this.tablesOf(model)) table.remove(Span.of(key));
    if (this.publisher.claim(this.position.epoch, this.position.offset, 0)) this.publisher.tombstone(model, key);
  }

  /** Also for a model that this worker lacks, so that the shard's state does not depend on who read the order. */
  private adopt({ model, version, prior }: NewPrior): void {
    if (isSuperseded(stampId(model), this.plan.ledger)) return;
    const held = this.hold(model);
    if (held.fitted && !outranks({ version, prior }, held.fitted)) return;
    held.fitted = { version, prior };
    const keys = this.keys.get(stampId(model));
    keys?.writeAllBack();
    if (keys) keys.state.model = modelOf(this.plan.config, model.name, prior);
  }
}

/** Two workers may send the same version, and shards must agree whichever reaches them first. */
function outranks(a: FittedPrior, b: FittedPrior): boolean {
  return a.version === b.version ? JSON.stringify(a.prior) > JSON.stringify(b.prior) : a.version > b.version;
}
