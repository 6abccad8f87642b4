import { Span } from '../../bytes/span.js';
import type { Field } from '../../fields/field.js';
import { LIMITS } from '../../fields/limits.js';
import { asReject } from '../../fields/reject.js';
import { Selection } from '../../fields/selection.js';
import { JsonEventReader } from '../json-reader.js';
import type { EventBatch } from './batch.js';
import type { ReadOptions } from './options.js';

/** Enough to cover a file that was typed by hand, and too few to slow a large one. */
const EVENTS_MAX = 5000;

/** Text is compared exactly, so "Web" is not "web". This points out the first such pair in each field. */
export class Lookalikes {
  private readonly reader: JsonEventReader;
  /** For each field still watched, the first spelling of each loose form. */
  private readonly spellings = new Map<Field, Map<string, string>>();
  private eventsLeft = EVENTS_MAX;

  constructor(private readonly options: ReadOptions) {
    const { selection, time } = options;
    const texts = new Selection();
    for (const { path } of selection.fields)
      if (!selection.numberPaths.has(path) && path !== time?.field) this.spellings.set(texts.field(path), new Map());
    this.reader = new JsonEventReader(texts);
  }

  watch(batch: EventBatch): void {
    const event = new Span();
    for (let i = 0; i < batch.count && this.eventsLeft > 0; i++, this.eventsLeft--) {
      try {
        this.reader.read(batch.event(i, event));
        for (const [field, seen] of this.spellings) this.compare(field, seen, batch, i);
      } catch (error) {
        asReject(error);
      }
    }
  }

  private compare(field: Field, seen: Map<string, string>, batch: EventBatch, index: number): void {
    if (!field.isText() || field.length > LIMITS.labelBytes || field.tryBoolean() !== undefined) return;
    const text = field.decode();
    const loose = text.normalize('NFKC').toLowerCase().trim().replace(/\.$/, '');
    const earlier = seen.get(loose) ?? text;
    seen.set(loose, earlier);
    if (earlier === text) return;
    const { file, line } = batch.originOf(index);
    this.options.note(
      `${file}:${line}: ${field.path} is "${text}" here and "${earlier}" earlier. They are spelled differently, so they count as two values.`,
    );
    this.spellings.delete(field);
  }
}
