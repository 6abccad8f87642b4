import { writeNumber, writeRounded } from './decimal.js';
import { Fragment } from './fragment.js';
import type { Span } from './span.js';
import type { ByteWriter } from './writer.js';

/** Marks a place in a Template for a value. */
export const BLANK = '\u0000blank\u0000';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

export function memberName(name: string): Fragment {
  return new Fragment(`,${JSON.stringify(name)}:`);
}

/** Members of a JSON object, written down once as an object with blanks. Each member comes after a comma. */
export class Template {
  readonly fragments: Fragment[];

  constructor(
    readonly members: object,
    opening = ',',
  ) {
    const text = opening + JSON.stringify(members).slice(1, -1);
    this.fragments = text.split(JSON.stringify(BLANK)).map((part) => new Fragment(part));
  }
}

/** Fills a template's blanks in order: `json.begin(template).number(a).number(b)`. */
export class JsonWriter {
  private fragments: Fragment[] = [];
  private next = 0;

  constructor(readonly out: ByteWriter) {}

  begin(template: Template): this {
    this.fragments = template.fragments;
    this.next = 0;
    return this.advance();
  }

  /** A full double. NaN stands for "undefined" and becomes null. */
  number(value: number): this {
    writeNumber(this.out, value);
    return this.advance();
  }

  probability(value: number): this {
    writeRounded(this.out, value, probabilityDigits(value));
    return this.advance();
  }

  /** An object of full doubles, under names from `memberName`. */
  numbersByName(names: readonly Fragment[], values: readonly number[]): this {
    const opening = this.out.length;
    for (let i = 0; i < names.length; i++) {
      names[i]!.writeTo(this.out);
      writeNumber(this.out, values[i]!);
    }
    return this.closeObject(opening).advance();
  }

  /** An object that gives each weight's share of the total. */
  sharesByName(names: readonly Fragment[], weights: readonly number[], total: number): this {
    const opening = this.out.length;
    for (let i = 0; i < names.length; i++) {
      names[i]!.writeTo(this.out);
      const share = weights[i]! / total;
      writeRounded(this.out, share, probabilityDigits(share));
    }
    return this.closeObject(opening).advance();
  }

  /** Outside any template, starts a member that is an object. It gives what `closeObject` needs. */
  openObject(name: Fragment): number {
    name.writeTo(this.out);
    return this.out.length;
  }

  /** Turns the first member's comma into a brace. */
  closeObject(opening: number): this {
    if (this.out.length === opening) this.out.skip(1);
    this.out.bytes[opening] = OPEN_BRACE;
    this.out.byte(CLOSE_BRACE);
    return this;
  }

  /** Fills two blanks. */
  interval(low: number, high: number): this {
    const digits = intervalDigits(low, high);
    writeRounded(this.out, low, digits);
    this.advance();
    writeRounded(this.out, high, digits);
    return this.advance();
  }

  /** Text that is already UTF-8. */
  text(text: Span): this {
    writeText(this.out, text);
    return this.advance();
  }

  /** Anything else, at the speed of JSON.stringify. */
  value(value: unknown): this {
    this.out.utf8(JSON.stringify(value));
    return this.advance();
  }

  private advance(): this {
    this.fragments[this.next++]!.writeTo(this.out);
    return this;
  }
}

/** UTF-8 as a JSON string. */
export function writeText(out: ByteWriter, text: Span): ByteWriter {
  const { bytes, start, end } = text;
  let at = out.skip(end - start + 2);
  const opening = at;
  const target = out.bytes;
  target[at++] = QUOTE;
  for (let i = start; i < end; i++) {
    const byte = bytes[i]!;
    if (byte < 0x20 || byte === QUOTE || byte === BACKSLASH) {
      out.length = opening;
      return out.utf8(JSON.stringify(text.toString()));
    }
    target[at++] = byte;
  }
  target[at] = QUOTE;
  return out;
}

/** Seven significant digits, and more near 1, so that a small chance of the opposite is not rounded away. */
export function probabilityDigits(value: number): number {
  return value <= 0.9 ? 7 : 7 + decadesBetween(1 - value, 0.1);
}

/** Enough that neither end is rounded by more than 4e-5 of the width. */
export function intervalDigits(low: number, high: number): number {
  return 6 + decadesBetween(8 * (high - low), Math.max(-low, high));
}

/** How many times `small` must grow tenfold to reach `large`, up to the digits that a double has. */
function decadesBetween(small: number, large: number): number {
  let decades = 0;
  for (; small < large && decades < 17; small *= 10) decades++;
  return decades;
}
