import type { Study } from '../../models/model.js';

/** A key that has had updates since its last study. */
export interface Waiting {
  /** The key's bytes, one to a character. */
  readonly id: string;
  seq: number;
  /** The `seq` of the latest study, even if its finding is still on its way through the log. */
  studied: number;
  dueAt: number;
  /** When it was first seen to stand still. */
  quietSinceMs: number | undefined;
}

/**
 * Which of one model's keys in one shard wait for a study. It is no part of the state, and may be incomplete:
 * what it lacks after a restart or for want of room is found again among the stored keys.
 */
export class Agenda {
  private readonly waiting = new Map<string, Waiting>();
  private readonly due = new Set<Waiting>();

  constructor(
    private readonly study: Study<unknown>,
    private readonly keysMax: number,
  ) {}

  get size(): number {
    return this.waiting.size;
  }

  has(id: string): boolean {
    return this.waiting.has(id);
  }

  /** Tells how far a key has come, and gives false if there is no room for it. */
  note(id: string, seq: number, studied: number): boolean {
    if (studied >= seq) {
      this.forget(id);
      return true;
    }
    let key = this.waiting.get(id);
    if (!key) {
      if (this.waiting.size >= this.keysMax) return false;
      key = { id, seq, studied: -1, dueAt: 0, quietSinceMs: undefined };
      this.waiting.set(id, key);
    }
    const wasDue = key.studied >= 0 && key.seq >= key.dueAt;
    if (seq !== key.seq) key.quietSinceMs = undefined;
    key.seq = seq;
    if (studied > key.studied) this.markStudied(key, studied);
    else if (!wasDue && seq >= key.dueAt) this.due.add(key);
    return true;
  }

  /** Keeps a key from being studied again while its finding is on its way. */
  noteSent(id: string, version: number): void {
    const key = this.waiting.get(id);
    if (key && version > key.studied) this.markStudied(key, version);
  }

  forget(id: string): void {
    const key = this.waiting.get(id);
    if (key) this.due.delete(key);
    this.waiting.delete(id);
  }

  /** The keys that have come as far as the model asks, in the order in which they did. */
  dueKeys(): string[] {
    return [...this.due].map(({ id }) => id);
  }

  /** The keys with anything new to study that have stood still for this long, as far as these calls can tell. */
  quietKeys(nowMs: number, forMs: number): string[] {
    const isQuiet = (key: Waiting): boolean => key.seq > key.studied && nowMs - (key.quietSinceMs ??= nowMs) >= forMs;
    return [...this.waiting.values()].filter(isQuiet).map(({ id }) => id);
  }

  private markStudied(key: Waiting, version: number): void {
    key.studied = version;
    key.dueAt = Math.max(this.study.nextAt(version), version + 1);
    this.due.delete(key);
    if (key.seq >= key.dueAt) this.due.add(key);
  }
}
