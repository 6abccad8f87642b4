// One record, as Kafka's batch format (version 2) lays it out. All numbers are zigzag varints:
// length, attributes (a byte), time delta, offset delta, key length, key, value length, value, header count, headers.
import { ByteReader } from '../../bytes/reader.js';
import { Span } from '../../bytes/span.js';
import { ByteWriter, varintSize } from '../../bytes/writer.js';
import type { Records, Run } from './log.js';

/** Lengths from 64 to 8,191 take two bytes, so that is what is set aside before a length is known. */
const LIKELY_LENGTH_BYTES = 2;

/** Writes records in place: `begin`, the key's bytes, `beginValue`, the value's bytes, `end`. */
export class RecordWriter {
  readonly out = new ByteWriter();
  count = 0;
  private recordAt = 0;
  private valueAt = 0;
  private lastLength = 0;

  /** A length of -1 means no key. */
  begin(keyLength: number): ByteWriter {
    this.recordAt = this.out.skip(LIKELY_LENGTH_BYTES);
    return this.out.int16(0).zigzag(this.count++).zigzag(keyLength);
  }

  beginValue(): ByteWriter {
    this.valueAt = this.out.skip(LIKELY_LENGTH_BYTES);
    return this.out;
  }

  end(): void {
    const { out, valueAt } = this;
    out.patchVarint(valueAt, LIKELY_LENGTH_BYTES, 2 * (out.length - valueAt - LIKELY_LENGTH_BYTES));
    out.byte(0);
    this.patchLength(LIKELY_LENGTH_BYTES);
  }

  /** A whole record. A null value is a tombstone. */
  add(key: Span | null, value: Span | null): this {
    const out = this.begin(key ? key.length : -1);
    if (key) out.copy(key.bytes, key.start, key.end);
    out.zigzag(value ? value.length : -1);
    if (value) out.copy(value.bytes, value.start, value.end);
    out.byte(0);
    this.patchLength(LIKELY_LENGTH_BYTES);
    return this;
  }

  /** Gives the last record its one header. */
  addHeader(name: string, value: string): void {
    this.out.length--;
    this.out.zigzag(1);
    for (const text of [name, value]) this.out.zigzag(Buffer.byteLength(text)).utf8(text);
    this.patchLength(varintSize(2 * this.lastLength));
  }

  take(): Records {
    const records = { bytes: this.out.take(), count: this.count };
    this.count = 0;
    return records;
  }

  /** As `take`, for a writer that fills again and again. The records hold until it writes after the next loan. */
  lend(): Records {
    const records = { bytes: this.out.lend(), count: this.count, isLent: true };
    this.count = 0;
    return records;
  }

  private patchLength(width: number): void {
    this.lastLength = this.out.length - this.recordAt - width;
    this.out.patchVarint(this.recordAt, width, 2 * this.lastLength);
  }
}

/** Walks the records of some runs, from an offset on. Its spans hold until the next step. */
export class RecordCursor {
  offset = 0;
  timeMs = NaN;
  key: Span | null = null;
  value: Span | null = null;
  private readonly keySpan = new Span();
  private readonly valueSpan = new Span();
  private readonly headerNameSpan = new Span();
  private readonly headerValueSpan = new Span();
  private readonly reader = new ByteReader();
  private run = -1;
  private left = 0;
  private nextAt = 0;

  constructor(
    private readonly runs: readonly Run[],
    private readonly firstOffset = 0,
  ) {}

  next(): boolean {
    const { reader } = this;
    for (;;) {
      while (this.left === 0) {
        if (this.run + 1 === this.runs.length) return false;
        this.left = this.runs[++this.run]!.count;
        this.nextAt = 0;
      }
      const run = this.runs[this.run]!;
      this.left--;
      const length = reader.moveTo(run.bytes, this.nextAt).zigzag();
      this.nextAt = reader.at++ + length;
      const timeDelta = reader.zigzag();
      this.offset = run.baseOffset + reader.zigzag();
      if (this.offset < this.firstOffset) continue;
      this.timeMs = run.appendTime ? run.baseTimeMs : run.baseTimeMs + timeDelta;
      this.key = this.nullable(this.keySpan);
      this.value = this.nullable(this.valueSpan);
      return true;
    }
  }

  /** A header of the current record. */
  header(name: string): string | undefined {
    let found: string | undefined;
    this.eachHeader((key, value) => {
      if (key.toString() === name) found = value?.toString();
    });
    return found;
  }

  /** The spans hold only during the visit. */
  eachHeader(visit: (name: Span, value: Span | null) => void): void {
    const { reader } = this;
    const { at } = reader;
    for (let left = reader.zigzag(); left > 0; left--) {
      const name = this.nullable(this.headerNameSpan);
      const value = this.nullable(this.headerValueSpan);
      if (name) visit(name, value);
    }
    reader.at = at;
  }

  private nullable(span: Span): Span | null {
    const { reader } = this;
    const length = reader.zigzag();
    return length < 0 ? null : span.set(reader.bytes, reader.skip(length), reader.at);
  }
}

/** Reads records that have not been appended anywhere, as if they began at offset 0. */
export function cursorOver({ bytes, count }: Records): RecordCursor {
  return new RecordCursor([{ bytes, count, baseOffset: 0, baseTimeMs: NaN, appendTime: true }]);
}
