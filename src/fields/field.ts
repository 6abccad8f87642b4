import { Span } from '../bytes/span.js';
import { decodeText } from '../bytes/text.js';
import { numberText } from './number-text.js';
import { Reject, type RejectReason } from './reject.js';

/** What an event holds at a field. `Ascii` is a string that needs no decoding, and `Nested` an object or an array. */
export const Kind = { Missing: 0, False: 1, True: 2, Number: 3, Ascii: 4, Text: 5, Nested: 6 } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

const SHOWN_BYTES_MAX = 80;
const FIRST_SURROGATE = 0xd800;
const DECIMAL = /^\s*[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?\s*$/i;
const PADDED_BASE64 = /^[A-Za-z\d+/]{2,}={1,2}$/;
const BOOLEANS = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));

/** As PostgreSQL, pandas and spreadsheets in other languages write them. These count only where a boolean is needed. */
const EXPORTED_BOOLEANS = new Map([
  ...'t y 1.0 wahr vrai verdadero verdadeiro vero waar'.split(' ').map((word) => [word, true] as const),
  ...'f n 0.0 falsch faux falso onwaar'.split(' ').map((word) => [word, false] as const),
]);

export function parseBoolean(text: string): boolean | undefined {
  return BOOLEANS.get(text) ?? BOOLEANS.get(text.trim().toLowerCase());
}

/** NaN if the text is not a number. */
export function parseDecimal(text: string): number {
  return DECIMAL.test(text) ? Number(text) : NaN;
}

/**
 * One field of the current event. The event reader points it at the value's JSON, less a string's quotes,
 * and these methods hold the rules for reading it. Null and the empty string count as missing.
 */
export class Field extends Span {
  kind: Kind = Kind.Missing;

  constructor(readonly path: string) {
    super();
  }

  copy({ bytes, start, end, kind }: Field): void {
    this.set(bytes, start, end).kind = kind;
  }

  boolean(): boolean {
    return this.tryBoolean() ?? this.fail('wrong-type', 'true or false, yes or no, 1 or 0');
  }

  tryBoolean(): boolean | undefined {
    if (this.kind === Kind.True) return true;
    if (this.kind === Kind.False) return false;
    if (!this.isScalar()) return undefined;
    const text = this.decode();
    return parseBoolean(text) ?? EXPORTED_BOOLEANS.get(text.trim().toLowerCase());
  }

  number(): number {
    const value = this.tryNumber();
    return Number.isFinite(value) ? value : this.failAsNumber();
  }

  private failAsNumber(): never {
    const mayBeDecimal =
      this.kind === Kind.Ascii && this.length <= SHOWN_BYTES_MAX && PADDED_BASE64.test(this.toString());
    const hint = mayBeDecimal ? '; if this is a Debezium decimal, give its scale in input.decimals' : '';
    this.fail('wrong-type', `a finite number${hint}`);
  }

  /** NaN if the value is not a number. */
  tryNumber(): number {
    if (this.kind !== Kind.Number && this.kind !== Kind.Ascii && this.kind !== Kind.Text) return NaN;
    const value = parseShortDecimal(this.bytes, this.start, this.end);
    if (!Number.isNaN(value)) return value;
    return parseDecimal(this.kind === Kind.Text ? this.decode() : this.toString());
  }

  /** The value as a key or a category. */
  text(): string {
    if (!this.isScalar()) this.fail('wrong-type', 'text or a number');
    const text = this.decode();
    // Broken encodings all decode to U+FFFD, so different keys would be counted as one.
    if (this.kind === Kind.Text && isBroken(text)) this.fail('wrong-type', 'text saved as UTF-8');
    return text;
  }

  isScalar(): boolean {
    return this.kind !== Kind.Missing && this.kind !== Kind.Nested;
  }

  isText(): boolean {
    return this.kind === Kind.Ascii || this.kind === Kind.Text;
  }

  /** Whether the bytes are the value's text as they stand. */
  isVerbatim(): boolean {
    if (this.kind !== Kind.Number) return this.kind === Kind.Ascii;
    for (let at = this.start; at < this.end; at++) if (this.bytes[at]! < 0x30 || this.bytes[at]! > 0x39) return false;
    return true;
  }

  /** A scalar as text: 1.0 reads as "1", and an integer keeps its digits however many they are. */
  decode(): string {
    const text = decodeText(this.bytes, this.start, this.end);
    if (this.kind === Kind.Text) return text.includes('\\') ? (JSON.parse(`"${text}"`) as string) : text;
    return this.kind === Kind.Number ? numberText(text) : text;
  }

  /** Rejects the event, saying where, what was found and what is needed. */
  fail(reason: RejectReason, needed: string): never {
    throw this.reject(reason, needed);
  }

  reject(reason: RejectReason, needed: string): Reject {
    if (this.kind === Kind.Missing)
      return new Reject('missing-field', `${this.path} is missing or empty; it must be ${needed}`);
    const shown = this.bytes.toString('utf8', this.start, Math.min(this.end, this.start + SHOWN_BYTES_MAX));
    const quote = this.isText() ? '"' : '';
    const cut = this.length > SHOWN_BYTES_MAX ? '…' : '';
    return new Reject(reason, `${this.path} is ${quote}${shown}${cut}${quote}; it must be ${needed}`);
  }
}

/** Categories are short, and a loop over one is through before a regular expression has started. */
function isBroken(text: string): boolean {
  let at = 0;
  while (at < text.length && text.charCodeAt(at) < FIRST_SURROGATE) at++;
  return at < text.length && /[\uFFFD\p{Surrogate}]/u.test(text);
}

/**
 * Up to 15 digits and their power of ten are both exact doubles, so one division rounds right (Clinger, 1990).
 * An integer of 16, such as a time in microseconds, is rounded only by its last addition.
 */
function parseShortDecimal(bytes: Buffer, start: number, end: number): number {
  if (end - start > 16) return NaN;
  let digits = 0;
  let scale = 0;
  for (let at = start; at < end; at++) {
    const digit = bytes[at]! - 0x30;
    if (digit >= 0 && digit <= 9) {
      digits = digits * 10 + digit;
      scale *= 10;
    } else if (bytes[at] === 0x2e && scale === 0 && at > start) scale = 1;
    else return NaN;
  }
  return scale === 0 ? digits : digits / scale;
}
