import type { Span } from '../../bytes/span.js';
import { contextOf } from '../../config/models.js';
import { type Plan, stampOf } from '../plan/plan.js';
import type { Source } from '../ports/log.js';
import type { Runtime } from '../ports/runtime.js';
import { KeyState } from '../stages/key-state.js';
import { idOf, keyOf, type ModelKeys } from '../stages/model-keys.js';
import { orderRecord } from '../stages/observations.js';
import { StoredModel } from '../stored-model.js';
import type { Agenda } from './agenda.js';

/** A finding travels as one record, which must stay well inside the broker's usual limit of 1 MB. */
const FINDING_BYTES_MAX = 512 * 1024;

/** Studies one model's keys in one shard, and sends what it finds to that shard. */
export class Studier {
  readonly agenda: Agenda;
  /** How many sweeps in a row have found no key. */
  vainSweeps = 0;
  private readonly state: KeyState;

  constructor(
    private readonly plan: Plan,
    private readonly shard: Source,
    private readonly keys: ModelKeys,
    private readonly runtime: Pick<Runtime, 'log' | 'store' | 'logger' | 'runStudy'>,
  ) {
    const { name, generation, model } = keys.planned;
    this.agenda = keys.agenda!;
    this.state = new KeyState(name, generation, model);
  }

  /** Whether some keys wait for a study and are not on the agenda. */
  get hasUnlisted(): boolean {
    return (this.keys.held.unstudied ?? 0) > this.agenda.size;
  }

  /** Looks for such keys in the store and puts them on the agenda. It yields those for which there is no room. */
  async *sweep(): AsyncGenerator<string> {
    const { agenda, state } = this;
    this.vainSweeps++;
    for await (const { holding, entries } of (await this.stored()).scan(this.shard.partition)) {
      for (const { key, value } of holding?.generation === this.keys.planned.generation ? entries : []) {
        const id = idOf(key);
        if (agenda.has(id) || !state.read(value).isUnstudied) continue;
        this.vainSweeps = 0;
        if (!agenda.note(id, state.seq, state.studies!.version)) yield id;
      }
    }
  }

  /** A study that fails or finds nothing is sent too, or the key would be studied again and again. */
  async study(id: string, signal?: AbortSignal): Promise<void> {
    const { agenda, state, keys } = this;
    const key = keyOf(id);
    const cached = keys.copy(key);
    const stored = cached === undefined ? (await (await this.stored()).find(key)).entries[0]?.value : cached;
    // A sweep may have met the key as it was some commits ago.
    if (!stored || !state.read(stored).isUnstudied) return agenda.forget(id);

    const { seq: version } = state;
    const { bornAt } = state.studies!;
    const finding = await this.findingFor(key, stored.bytes.subarray(state.statsStart(stored), stored.end), signal);
    if (signal?.aborted) return;
    const model = stampOf(keys.planned);
    const order = orderRecord({ type: 'finding', model, key: key.toString(), bornAt, version, finding });
    await this.runtime.log.append(this.shard, order);
    agenda.noteSent(id, version);
  }

  private async findingFor(key: Span, stats: Buffer, signal?: AbortSignal): Promise<unknown> {
    const { planned, held } = this.keys;
    const context = contextOf(this.plan.config, held.fitted?.prior);
    try {
      // A view would take its whole buffer to the other thread.
      const job = { settings: planned.settings, context, stats: new Uint8Array(stats) };
      const json = await this.runtime.runStudy(job, signal);
      if (json === undefined) return undefined;
      if (Buffer.byteLength(json) > FINDING_BYTES_MAX) throw new Error(`it found over ${FINDING_BYTES_MAX} bytes`);
      return JSON.parse(json);
    } catch (error) {
      const message = `A study of ${planned.name}/${key.toString()} failed, and the key goes on without it: ${String(error)}`;
      if (!signal?.aborted) this.runtime.logger.warn({ model: planned.name }, message);
      return undefined;
    }
  }

  private stored(): Promise<StoredModel> {
    return StoredModel.open(this.runtime.store, this.keys.planned.name, this.keys.planned.definition);
  }
}
