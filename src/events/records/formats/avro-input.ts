import { ByteReader } from '../../../bytes/reader.js';
import { Span } from '../../../bytes/span.js';
import { LIMITS } from '../../../fields/limits.js';
import { tooDeep } from '../../over-limit.js';
import type { Integer } from '../typed-values.js';

/** Seven bytes of a varint hold 49 bits, which a double keeps. */
const EXACT_VARINT_BYTES = 7;
/** Items such as nulls take no bytes, so a payload's length alone does not bound their number. */
const EMPTY_ITEMS_MAX = 65_536;

/** The pieces of Avro's binary encoding. Any method throws at bytes that cannot be what is asked for. */
export class AvroInput {
  private readonly reader = new ByteReader();
  private readonly span = new Span();
  private end = 0;
  private depth = 0;
  private itemsLeft = 0;

  /** Set it back to read a value again. */
  get at(): number {
    return this.reader.at;
  }

  set at(at: number) {
    this.reader.at = at;
  }

  begin({ bytes, start, end }: Span): void {
    this.reader.moveTo(bytes, start);
    this.end = end;
    this.depth = 0;
    this.itemsLeft = end - start + EMPTY_ITEMS_MAX;
  }

  finish(): void {
    check(this.at === this.end);
  }

  /** An integer that may be rounded beyond 2^53. */
  int(): number {
    const value = this.reader.zigzag();
    check(this.at <= this.end);
    return value;
  }

  long(): Integer {
    const { at } = this;
    const value = this.int();
    if (this.at - at <= EXACT_VARINT_BYTES) return value;
    const { bytes } = this.reader;
    let [low, high] = [0, 0];
    for (let i = this.at - 1; i >= at + 4; i--) high = 128 * high + (bytes[i]! & 0x7f);
    for (let i = at + 3; i >= at; i--) low = 128 * low + (bytes[i]! & 0x7f);
    const half = (BigInt(high) << 27n) | BigInt(low >> 1);
    return low & 1 ? ~half : half;
  }

  /** One of some choices, by its number. */
  choice<Choice>(choices: readonly Choice[]): Choice {
    const index = this.int();
    check(index >= 0 && index < choices.length);
    return choices[index]!;
  }

  boolean(): boolean {
    const byte = this.reader.bytes[this.skip(1)]!;
    check(byte <= 1);
    return byte === 1;
  }

  float(): number {
    return this.reader.view.getFloat32(this.skip(4), true);
  }

  double(): number {
    return this.reader.view.getFloat64(this.skip(8), true);
  }

  /** Without a size, the bytes follow their own. The span holds until the next call. */
  bytes(size = this.int()): Span {
    return this.span.set(this.reader.bytes, this.skip(size), this.at);
  }

  /** The number of items in the next block of an array or a map, and 0 at its end. */
  block(): number {
    const count = this.int();
    // A negative count is followed by the block's size.
    if (count < 0) this.int();
    check((this.itemsLeft -= Math.abs(count)) >= 0);
    return Math.abs(count);
  }

  enter(): void {
    if (++this.depth > LIMITS.nesting) throw tooDeep();
  }

  leave(): void {
    this.depth--;
  }

  private skip(count: number): number {
    check(this.at + count <= this.end);
    return this.reader.skip(count);
  }
}

function check(holds: boolean): void {
  if (!holds) throw new RangeError('the bytes are not Avro of this schema');
}
