import { NO_BYTES, type Span } from './span.js';
import { decodeText } from './text.js';
import { viewOf } from './writer.js';

/** Reads what a ByteWriter wrote. Reading past the buffer's end throws a RangeError. */
export class ByteReader {
  bytes: Buffer;
  view: DataView;
  at = 0;

  constructor(bytes: Buffer = NO_BYTES) {
    this.bytes = bytes;
    this.view = viewOf(bytes);
  }

  /** Points this reader elsewhere, which spares hot loops a new one. */
  moveTo(bytes: Buffer, at: number): this {
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.view = viewOf(bytes);
    }
    this.at = at;
    return this;
  }

  /** Steps over `count` bytes, and gives their offset. */
  skip(count: number): number {
    if (count < 0 || this.at + count > this.bytes.length)
      throw new RangeError('a length runs past the end of the data');
    return (this.at += count) - count;
  }

  byte(): number {
    return this.view.getUint8(this.at++);
  }

  int16(): number {
    return this.view.getInt16(this.skip(2));
  }

  int32(): number {
    return this.view.getInt32(this.skip(4));
  }

  int64(): number {
    return this.int32() * 2 ** 32 + (this.int32() >>> 0);
  }

  float64(): number {
    return this.view.getFloat64(this.skip(8));
  }

  varint(): number {
    const first = this.byte();
    if (first < 0x80) return first;
    const second = this.byte();
    const low = (first & 0x7f) | ((second & 0x7f) << 7);
    return second < 0x80 ? low : this.longVarint(low);
  }

  private longVarint(value: number): number {
    for (let scale = 2 ** 14; scale <= 2 ** 63; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw new RangeError('a varint is longer than ten bytes');
  }

  zigzag(): number {
    const value = this.varint();
    if (value <= 0x7fffffff) return (value >> 1) ^ -(value & 1);
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  number(): number {
    const tagged = this.varint();
    return tagged === 1 ? this.float64() : tagged >>> 1;
  }

  slice(count: number): Buffer {
    return this.bytes.subarray(this.skip(count), this.at);
  }

  /** Points a span at bytes that follow their length. */
  sized(span: Span): Span {
    return span.set(this.bytes, this.skip(this.varint()), this.at);
  }

  text(): string {
    return decodeText(this.bytes, this.skip(this.varint()), this.at);
  }
}
