import type { RecordCursor } from '../../pipeline/ports/records.js';
import { modelIn, tailOf } from '../prediction-parts.js';
import type { Update } from './backlog.js';
import type { Channel } from './channel.js';
import { eventFrame, frame } from './frames.js';

/** Finds the channels that want a record, at a cost that does not grow with those that want other keys. */
export class Interests {
  /** How many records have been matched. */
  count = 0;
  /** By Kafka key, and by model for those that want every key. */
  private readonly channels = new Map<string, Set<Channel>>();

  add(channel: Channel): void {
    for (const subject of subjectsOf(channel))
      this.channels.set(subject, (this.channels.get(subject) ?? new Set()).add(channel));
  }

  remove(channel: Channel): void {
    for (const subject of subjectsOf(channel)) {
      const channels = this.channels.get(subject);
      if (channels?.delete(channel) && channels.size === 0) this.channels.delete(subject);
    }
  }

  match(record: RecordCursor, visit: (channel: Channel, update: Update) => void): void {
    const { key, value } = record;
    const id = key?.toString() ?? '';
    const number = ++this.count;
    let update: Update | undefined;
    let tail: number | undefined;
    for (const channels of [this.channels.get(id), this.channels.get(modelIn(id))]) {
      for (const channel of channels ?? []) {
        const { maxTail } = channel.filter;
        if (value && maxTail !== undefined && (tail ??= tailOf(value)) > maxTail) continue;
        visit(channel, (update ??= updateOf(id, number, value?.toString() ?? null)));
      }
    }
  }
}

function subjectsOf({ filter: { models, keys } }: Channel): string[] {
  return keys.length > 0 ? models.flatMap((model) => keys.map((key) => `${model}/${key}`)) : models;
}

function updateOf(id: string, number: number, json: string | null): Update {
  if (json !== null) return { id, number, json, frame: frame('update', json) };
  const model = modelIn(id);
  return { id, number, json, frame: eventFrame('erased', { model, key: id.slice(model.length + 1) }) };
}
