import type { JsonWriter } from './json-writer.js';
import { ByteWriter } from './writer.js';

/** A stretch of a record that depends on one unchanging object. It is copied for as long as that is the same one. */
export class Passage {
  private subject: object | undefined = undefined;
  private readonly kept = new ByteWriter();

  write<Subject extends object>(
    subject: Subject,
    json: JsonWriter,
    writeAnew: (subject: Subject, json: JsonWriter) => void,
  ): void {
    const { kept } = this;
    const { out } = json;
    if (subject === this.subject) return void out.copy(kept.bytes, 0, kept.length);
    const start = out.length;
    writeAnew(subject, json);
    this.subject = subject;
    kept.length = 0;
    kept.copy(out.bytes, start, out.length);
  }
}
