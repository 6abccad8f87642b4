import { SnapshotReader } from '../../pipeline/snapshots.js';
import { type Feed, feedOf } from '../feed.js';
import { scanPacer } from '../pacing.js';
import type { Prediction } from '../replies.js';
import type { Update } from './backlog.js';
import { frame } from './frames.js';

const OPENING_BYTES_MAX = 8 * 1024 * 1024;

export interface Filter {
  models: string[];
  /** Every key, if there are none. */
  keys: string[];
  maxTail?: number;
  snapshots: boolean;
}

/** The snapshots that a stream begins with. */
export class Opening {
  readonly frames: string[] = [];
  isComplete = true;
  private bytes = 0;
  private readonly versions = new Map<string, Pick<Prediction, 'generation' | 'seq'>>();

  async read(feeds: readonly Feed[], { models, keys }: Filter): Promise<void> {
    for (const model of models) {
      const { store, config } = feedOf(feeds, model);
      const reader = await SnapshotReader.open(store, config, model);
      const pages =
        keys.length > 0 ? [await Promise.all(keys.map((key) => reader.one(key)))] : scanPacer.over(reader.all());
      for await (const page of pages) for (const snapshot of page) if (!this.add(snapshot)) return;
    }
  }

  /** Leaves out the updates that the snapshots already hold. Call it once. */
  newerOf(updates: Update[]): Update[] {
    const { versions } = this;
    return updates.filter(({ id, json }) => {
      const held = versions.get(id);
      if (held && json !== null) {
        const { generation = 1, seq } = JSON.parse(json) as Prediction;
        if ((generation - (held.generation ?? 1) || seq - held.seq) <= 0) return false;
      }
      versions.delete(id);
      return true;
    });
  }

  private add(snapshot: Prediction): boolean {
    const { model, key, generation, seq } = snapshot;
    const text = frame('snapshot', JSON.stringify(snapshot));
    this.isComplete = (this.bytes += text.length) <= OPENING_BYTES_MAX;
    if (!this.isComplete) return false;
    this.frames.push(text);
    this.versions.set(`${model}/${key}`, { generation, seq });
    return true;
  }
}
