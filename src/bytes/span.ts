export const NO_BYTES = Buffer.alloc(0);

/** A stretch of a buffer. Hot loops move one span along instead of making a Buffer for every value. */
export class Span {
  bytes: Buffer;
  start = 0;
  end: number;

  constructor(bytes: Buffer = NO_BYTES) {
    this.bytes = bytes;
    this.end = bytes.length;
  }

  static of(text: string): Span {
    return new Span(Buffer.from(text));
  }

  get length(): number {
    return this.end - this.start;
  }

  set(bytes: Buffer, start: number, end: number): this {
    // Storing a pointer calls on the garbage collector, and it is mostly the same one.
    if (bytes !== this.bytes) this.bytes = bytes;
    this.start = start;
    this.end = end;
    return this;
  }

  equals({ bytes, start, length }: Span): boolean {
    if (length !== this.length) return false;
    for (let i = 0; i < length; i++) if (bytes[start + i] !== this.bytes[this.start + i]) return false;
    return true;
  }

  toString(): string {
    return this.bytes.toString('utf8', this.start, this.end);
  }
}
