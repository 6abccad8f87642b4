/** Below this many bytes, a loop beats the cost of calling into the runtime to copy. */
const SHORT_COPY_BYTES = 48;

/** A growing buffer. Fixed-width numbers are big-endian, as in Kafka's protocol. */
export class ByteWriter {
  bytes: Buffer;
  view: DataView;
  length = 0;
  private lent: Buffer | undefined = undefined;

  constructor(capacity = 256) {
    this.bytes = Buffer.allocUnsafe(capacity);
    this.view = viewOf(this.bytes);
  }

  /** Makes room for `count` more bytes. It may replace `bytes` and `view`. */
  reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.grow(count);
  }

  private grow(count: number): void {
    const larger = Buffer.allocUnsafe(Math.max(this.bytes.length * 2, this.length + count));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.view = viewOf(larger);
  }

  /** Steps over `count` bytes that the caller fills, and gives their offset. */
  skip(count: number): number {
    this.reserve(count);
    return (this.length += count) - count;
  }

  byte(value: number): this {
    this.reserve(1);
    this.bytes[this.length++] = value;
    return this;
  }

  int16(value: number): this {
    const at = this.skip(2);
    this.view.setInt16(at, value);
    return this;
  }

  int32(value: number): this {
    const at = this.skip(4);
    this.view.setInt32(at, value);
    return this;
  }

  int64(value: number): this {
    return this.int32(Math.floor(value / 2 ** 32)).int32(value | 0);
  }

  float64(value: number): this {
    const at = this.skip(8);
    this.view.setFloat64(at, value);
    return this;
  }

  /** An unsigned integer up to 2^53, seven bits to a byte, lowest first. */
  varint(value: number): this {
    return value > 0x7f ? this.longVarint(value) : this.byte(value);
  }

  private longVarint(value: number): this {
    this.reserve(8);
    const { bytes } = this;
    let at = this.length;
    for (; value > 0x7fffffff; value = Math.floor(value / 128)) bytes[at++] = value | 0x80;
    for (value |= 0; value > 0x7f; value >>= 7) bytes[at++] = value | 0x80;
    bytes[at++] = value;
    this.length = at;
    return this;
  }

  /** Writes a varint over the `width` bytes set aside at `at`, and moves what follows if it needs more or fewer. */
  patchVarint(at: number, width: number, value: number): void {
    const needed = varintSize(value);
    if (needed !== width) {
      this.reserve(needed);
      this.bytes.copyWithin(at + needed, at + width, this.length);
      this.length += needed - width;
    }
    const { bytes } = this;
    for (; value > 0x7f; value >>>= 7) bytes[at++] = value | 0x80;
    bytes[at] = value;
  }

  /** A signed varint in zigzag form. */
  zigzag(value: number): this {
    return this.varint(value < 0 ? -2 * value - 1 : 2 * value);
  }

  /** Any double, exactly. Counts, which most stored numbers are, take a byte or two. */
  number(value: number): this {
    return value >= 0 && (value | 0) === value ? this.varint(2 * value) : this.byte(1).float64(value);
  }

  copy(source: Uint8Array, start = 0, end = source.length): this {
    const at = this.skip(end - start);
    copyBytes(source, start, end, this.bytes, at);
    return this;
  }

  /** Bytes after their length. */
  sized(source: Uint8Array, start = 0, end = source.length): this {
    return this.varint(end - start).copy(source, start, end);
  }

  utf8(text: string): this {
    this.reserve(3 * text.length);
    const { bytes, length: at } = this;
    this.length += copyShortAscii(text, bytes, at) ? text.length : bytes.write(text, at);
    return this;
  }

  /** UTF-8 after its length. */
  text(text: string): this {
    this.reserve(1 + text.length);
    if (!copyShortAscii(text, this.bytes, this.length + 1)) return this.varint(Buffer.byteLength(text)).utf8(text);
    this.byte(text.length).length += text.length;
    return this;
  }

  /** Hands over what was written with no copy, and goes on in a second buffer. The next loan brings it back to the first. */
  lend(): Buffer {
    const { bytes, length } = this;
    this.bytes = this.lent ?? Buffer.allocUnsafe(bytes.length);
    this.view = viewOf(this.bytes);
    this.lent = bytes;
    this.length = 0;
    return bytes.subarray(0, length);
  }

  /** Hands over a copy of what was written, and starts again. */
  take(): Buffer {
    const taken = Buffer.allocUnsafe(this.length);
    this.bytes.copy(taken, 0, 0, this.length);
    this.length = 0;
    return taken;
  }
}

/** False for any other text, of which it may have copied a part. */
function copyShortAscii(text: string, target: Uint8Array, at: number): boolean {
  if (text.length > SHORT_COPY_BYTES) return false;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code > 0x7f) return false;
    target[at + i] = code;
  }
  return true;
}

/** For values below 2^32. */
export function varintSize(value: number): number {
  return value < 0x80 ? 1 : value < 0x4000 ? 2 : Math.ceil((32 - Math.clz32(value)) / 7);
}

/** A Buffer that is sent to another thread arrives as a plain array. */
export function asBuffer({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function copyBytes(source: Uint8Array, start: number, end: number, target: Uint8Array, at: number): void {
  if (end - start > SHORT_COPY_BYTES)
    target.set(new Uint8Array(source.buffer, source.byteOffset + start, end - start), at);
  else for (let i = start; i < end; i++) target[at++] = source[i]!;
}
