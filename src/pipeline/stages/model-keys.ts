import { Span } from '../../bytes/span.js';
import { spells } from '../../bytes/text.js';
import { ByteWriter } from '../../bytes/writer.js';
import type { Model } from '../../models/model.js';
import type { PlannedModel } from '../plan/plan.js';
import type { Table } from '../state/table.js';
import type { Agenda } from '../studies/agenda.js';
import { type KeyValues, KeyState } from './key-state.js';
import type { Finding } from './observations.js';
import type { HeldModel } from './shard-stage.js';

/** How many keys may stay decoded, and in how many bytes they may have been stored. */
export interface Room {
  keys: number;
  bytes: number;
}

/** A key's bytes as a string, for use in a Map. */
export function idOf({ bytes, start, end }: Span): string {
  return bytes.toString('latin1', start, end);
}

export function keyOf(id: string): Span {
  return new Span(Buffer.from(id, 'latin1'));
}

/** One model's keys in one shard. `open` puts a key into `state`, and `save` keeps what has become of it. */
export class ModelKeys {
  readonly state: KeyState;
  private readonly encoded = new ByteWriter();
  /** Keys of a model with `keepsDecoded` that have changed since the last commit. The table may be behind on them. */
  private readonly decoded = new Map<string, { values: KeyValues; isAhead: boolean }>();
  private decodedBytes = 0;
  private readonly needsIds: boolean;
  private id = '';
  private wasUnstudied = false;

  constructor(
    readonly planned: PlannedModel,
    model: Model,
    readonly held: HeldModel,
    readonly table: Table,
    readonly agenda: Agenda | undefined,
    private readonly room: Room,
  ) {
    this.state = new KeyState(planned.name, planned.generation, model);
    this.needsIds = model.keepsDecoded === true || agenda !== undefined;
  }

  /** Tells whether the key is known. Its page must be loaded. */
  open(key: Span): boolean {
    const { state } = this;
    if (this.needsIds && !spells(this.id, key.bytes, key.start, key.end)) this.id = idOf(key);
    const kept = this.needsIds ? this.decoded.get(this.id) : undefined;
    const stored = kept ? undefined : this.table.find(key);
    if (kept) state.assign(kept.values);
    else state.read(stored);
    this.wasUnstudied = state.isUnstudied;
    return kept !== undefined || stored !== undefined;
  }

  /** `offset` is the place in the shard's log. */
  save(offset: number): void {
    const { state, agenda } = this;
    if (agenda) state.studies ??= { bornAt: offset, version: 0 };
    if (state.studies) {
      this.countUnstudied(state.isUnstudied);
      agenda?.note(this.id, state.seq, state.studies.version);
    }
    if (this.needsIds && state.model.keepsDecoded) this.keep();
    else this.put();
  }

  erase(key: Span): void {
    if (!this.open(key)) return;
    this.countUnstudied(false);
    this.agenda?.forget(this.id);
    this.decoded.delete(this.id);
    this.table.remove(key);
  }

  /** A finding counts if it is newer than the key's, and was not made of events that have since been erased. */
  adopt({ key: text, bornAt, version, finding }: Finding): void {
    const { state } = this;
    const key = Span.of(text);
    this.writeBack(key);
    if (!this.open(key) || state.studies?.bornAt !== bornAt || state.studies.version >= version) return;
    try {
      if (finding !== undefined) state.model.study?.adopt(state.stats, finding);
    } catch {
      // Every replay would fail here too, so the key goes on as it was stored.
      this.open(key);
    }
    state.studies = { bornAt, version };
    this.save(bornAt);
  }

  /** The key as it would be stored now. Null if it is unknown, and undefined if only the store can tell. */
  copy(key: Span): Span | null | undefined {
    if (!this.table.hasLoaded(key)) return undefined;
    this.writeBack(key);
    const stored = this.table.find(key);
    return stored ? new Span(Buffer.from(stored.bytes.subarray(stored.start, stored.end))) : null;
  }

  /** Brings the table up to date. It must come before every commit. */
  writeAllBack(): void {
    for (const id of this.decoded.keys()) this.writeBack(keyOf(id));
    this.decodedBytes = 0;
  }

  private writeBack(key: Span): void {
    const id = idOf(key);
    const kept = this.decoded.get(id);
    this.decoded.delete(id);
    if (!kept?.isAhead) return;
    this.state.assign(kept.values);
    this.table.find(key);
    this.put();
  }

  /** A key's first change goes to the table too, which then holds on to its page until the commit. */
  private keep(): void {
    const { state, decoded } = this;
    const kept = decoded.get(this.id);
    if (kept) {
      kept.values = state.detach(kept.values);
      kept.isAhead = true;
      return;
    }
    // Making room would cost more than it saves. The busiest keys come first after a commit, so they have theirs.
    if (decoded.size >= this.room.keys || this.decodedBytes >= this.room.bytes) return this.put();
    // The label may lie in the page that `put` rewrites.
    decoded.set(this.id, { values: state.detach(undefined), isAhead: false });
    this.put();
    this.decodedBytes += this.encoded.length;
  }

  private put(): void {
    const { encoded } = this;
    encoded.length = 0;
    this.state.write(encoded);
    this.table.put(encoded);
  }

  private countUnstudied(isUnstudied: boolean): void {
    if (isUnstudied !== this.wasUnstudied) this.held.unstudied = (this.held.unstudied ?? 0) + (isUnstudied ? 1 : -1);
  }
}
