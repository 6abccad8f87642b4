import { type ByteWriter, viewOf } from './writer.js';

/** Constant text, encoded once so that it can be written eight bytes at a time, and compared four at a time. */
export class Fragment {
  readonly length: number;
  private readonly words: Int32Array;
  /** A NaN might not keep its bits, but no eight bytes of UTF-8 spell one. */
  private readonly doubles: Float64Array;

  constructor(readonly content: string | Uint8Array) {
    const bytes = Buffer.from(content);
    this.length = bytes.length;
    this.words = new Int32Array(Math.ceil(bytes.length / 4));
    this.doubles = new Float64Array(Math.ceil(bytes.length / 8));
    const padded = viewOf(Buffer.concat([bytes], 8 * this.doubles.length));
    for (let i = 0; i < this.doubles.length; i++) this.doubles[i] = padded.getFloat64(8 * i, true);
    for (let i = 0; i < this.words.length; i++) this.words[i] = padded.getInt32(4 * i, true);
  }

  writeTo(out: ByteWriter): void {
    const { doubles } = this;
    out.reserve(this.length + 7);
    const { view, length: at } = out;
    for (let i = 0; i < doubles.length; i++) view.setFloat64(at + 8 * i, doubles[i]!, true);
    out.length = at + this.length;
  }

  /** Whether this text stands at `at`. The view must have three bytes to spare after it. */
  standsAt(view: DataView, at: number): boolean {
    const { words } = this;
    const last = words.length - 1;
    for (let i = 0; i < last; i++) if (view.getInt32(at + 4 * i, true) !== words[i]) return false;
    const paddingBits = 8 * (-this.length & 3);
    return (view.getInt32(at + 4 * last, true) ^ words[last]!) << paddingBits === 0;
  }
}
