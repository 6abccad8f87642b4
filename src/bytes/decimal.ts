// Numbers to decimal text without making a string. Formatting doubles is the largest cost of a prediction.
import { productError } from '../math/exact-sum.js';
import type { ByteWriter } from './writer.js';

const ZERO = 0x30;
const POINT = 0x2e;
const MINUS = 0x2d;
const FOUR_ZEROS = 0x30303030;
/** "0.00", as a little-endian word. */
const BELOW_ONE = 0x30302e30;

/** 10^0 to 10^22, the powers of ten that a double holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** The ASCII of 0000 to 9999, as little-endian words. */
const QUADS = Int32Array.from({ length: 10_000 }, (_, n) => {
  return FOUR_ZEROS | (n / 1000) | (((n / 100) % 10) << 8) | (((n / 10) % 10) << 16) | ((n % 10) << 24);
});

/** Outside this range the runtime's own formatting takes over. */
const FAST_MIN = 1e-6;
const FAST_MAX = 1e15;

/** Writes a double so that it reads back exactly, in as few digits as that takes. JSON has only null for the rest. */
export function writeNumber(out: ByteWriter, value: number): void {
  if ((value | 0) === value && value >= 0 && value < 10_000) writeLeadingQuad(out, value | 0);
  else writeLongNumber(out, value);
}

function writeLongNumber(out: ByteWriter, value: number): void {
  const size = Math.abs(value);
  if (!(size >= FAST_MIN && size < FAST_MAX)) return void out.utf8(JSON.stringify(value));
  if (value < 0) out.byte(MINUS);
  if (Math.floor(size) === size) writeInteger(out, size);
  else writeFraction(out, size);
}

/** Writes a double to `digits` significant digits, or exactly if that is more than 15. */
export function writeRounded(out: ByteWriter, value: number, digits: number): void {
  if (digits > 15) return writeNumber(out, value);
  const size = Math.abs(value);
  if (!(size >= FAST_MIN && size < POWERS[digits - 1]!)) return writeNumber(out, Number(value.toPrecision(digits)));
  if (value < 0) out.byte(MINUS);
  const exponent = exponentOf(size);
  const scaled = Math.floor(size * POWERS[digits - 1 - exponent]! + 0.5);
  if (scaled === POWERS[digits]) return writeDecimal(out, exponent + 1, 1e7, 0);
  if (digits <= 8) return writeDecimal(out, exponent, (scaled * POWERS[8 - digits]!) | 0, 0);
  const high = Math.floor(scaled / POWERS[digits - 8]!);
  writeDecimal(out, exponent, high | 0, ((scaled - high * POWERS[digits - 8]!) * POWERS[17 - digits]!) | 0);
}

/** The double that `writeRounded` spells. Its digits and their power of ten are exact, so one division gives it. */
export function roundedTo(value: number, digits: number): number {
  if (digits > 15) return value;
  const size = Math.abs(value);
  if (!(size >= FAST_MIN && size < POWERS[digits - 1]!)) return Number(value.toPrecision(digits));
  const power = POWERS[digits - 1 - exponentOf(size)]!;
  return (Math.sign(value) * Math.floor(size * power + 0.5)) / power;
}

function writeInteger(out: ByteWriter, value: number): void {
  if (value < 1e8) return writeShortInteger(out, value | 0);
  const high = Math.floor(value / 1e8);
  writeShortInteger(out, high | 0);
  const at = out.skip(8);
  writeEight(out.view, at, (value - high * 1e8) | 0);
}

/** For a value below 10^8. */
function writeShortInteger(out: ByteWriter, value: number): void {
  if (value < 10_000) return writeLeadingQuad(out, value);
  const high = (value / 10_000) | 0;
  writeLeadingQuad(out, high);
  const at = out.skip(4);
  out.view.setInt32(at, QUADS[value - high * 10_000]!, true);
}

/** The length is summed and not branched on, since the processor cannot guess it. */
function writeLeadingQuad(out: ByteWriter, value: number): void {
  const zeros = ((value - 10) >>> 31) + ((value - 100) >>> 31) + ((value - 1000) >>> 31);
  out.reserve(4);
  out.view.setInt32(out.length, QUADS[value]! >> (8 * zeros), true);
  out.length += 4 - zeros;
}

/** Writes a value below 10^8 as eight digits, and gives where its trailing zeros begin. */
function writeEight(view: DataView, at: number, value: number): number {
  const high = (value / 10_000) | 0;
  const first = QUADS[high]!;
  const second = QUADS[value - high * 10_000]!;
  view.setInt32(at, first, true);
  view.setInt32(at + 4, second, true);
  return second === FOUR_ZEROS
    ? at + 4 - (Math.clz32(first ^ FOUR_ZEROS) >> 3)
    : at + 8 - (Math.clz32(second ^ FOUR_ZEROS) >> 3);
}

const DOUBLE = new DataView(new ArrayBuffer(8));
const DECADE_MIN = -7;
const DECADES = Float64Array.from({ length: 24 }, (_, i) => Number(`1e${i + DECADE_MIN}`));

/** floor(log10(size)), for sizes in the fast range. The binary exponent gives it or one less: 1233 / 4096 is log10(2). */
function exponentOf(size: number): number {
  DOUBLE.setFloat64(0, size, true);
  const least = (((DOUBLE.getInt32(4, true) >> 20) - 1023) * 1233) >> 12;
  return least + Number(size >= DECADES[least + 1 - DECADE_MIN]!);
}

/** Writes the eight digits of `high` and the nine of `low`, the first being worth 10^exponent, without trailing zeros. */
function writeDecimal(out: ByteWriter, exponent: number, high: number, low: number): void {
  out.reserve(32);
  const { view, length: start } = out;
  view.setInt32(start, BELOW_ONE, true);
  view.setInt32(start + 4, FOUR_ZEROS, true);
  const at = start + 1 - Math.min(exponent, 0);
  let end = writeEight(view, at, high);
  if (low > 0 || exponent >= 8) {
    const middle = (low / 10) | 0;
    end = writeEight(view, at + 8, middle);
    view.setUint8(at + 16, ZERO + low - 10 * middle);
    if (low > 10 * middle) end = at + 17;
  }
  out.length = exponent < 0 ? end : placePoint(out.bytes, start, at + exponent, end);
}

/** The digits went in one place to the right, so moving the whole part back opens a gap for the point. Gives the end. */
function placePoint(bytes: Buffer, start: number, point: number, end: number): number {
  for (let at = start; at < point; at++) bytes[at] = bytes[at + 1]!;
  bytes[point] = POINT;
  return end > point + 1 ? end : point;
}

/**
 * Scales the value to a 17-digit integer with no rounding error, and drops the last two digits, or the last one,
 * if the result is still nearer to this double than to its neighbours.
 */
function writeFraction(out: ByteWriter, size: number): void {
  const exponent = exponentOf(size);
  const power = POWERS[16 - exponent]!;
  const scaled = size * power;
  let high = Math.floor(scaled / 1e9);
  const exactLow = scaled - high * 1e9 + productError(size, power);
  const slack = gapBelow(size) * power * 0.49999;
  let low = Math.floor(exactLow / 100 + 0.5) * 100;
  if (Math.abs(low - exactLow) > slack) low = Math.floor(exactLow / 10 + 0.5) * 10;
  if (Math.abs(low - exactLow) > slack) low = Math.floor(exactLow + 0.5);
  const carry = low < 0 ? -1 : low < 1e9 ? 0 : 1;
  high += carry;
  if (high < 1e7 || high >= 1e8) out.utf8(String(size));
  else writeDecimal(out, exponent, high | 0, (low - carry * 1e9) | 0);
}

/** The distance to the next smaller double, which is never more than that to the next larger. */
function gapBelow(size: number): number {
  return size - size * (1 - 2 ** -53);
}
