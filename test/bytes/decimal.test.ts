import fc from 'fast-check';
import { expect, test } from 'vitest';
import { roundedTo, writeNumber, writeRounded } from '../../src/bytes/decimal.js';
import { ByteWriter } from '../../src/bytes/writer.js';
import { forAll, uniformSource } from './property.js';

/** From a one-byte buffer, so that a missing reserve shows. */
function written(write: (out: ByteWriter) => void): string {
  const out = new ByteWriter(1);
  write(out);
  return out.take().toString();
}

function withNeighbours(value: number): number[] {
  const [bits] = new BigInt64Array(Float64Array.of(value).buffer);
  return [...new Float64Array(BigInt64Array.from([-2n, -1n, 0n, 1n, 2n], (step) => bits + step).buffer)];
}

const uniform = uniformSource();
const exponents = Array.from({ length: 34 }, (_, i) => i - 10);
const edges = [
  ...Array.from({ length: 90 }, (_, i) => 2 ** (i - 30)),
  ...exponents.flatMap((exponent) =>
    ['1', '5', '9.999995', '9.9999999', '9.99999999999995', '1.00000001', '1.99999999'].map((digits) =>
      Number(`${digits}e${exponent}`),
    ),
  ),
].flatMap(withNeighbours);
const scattered = Array.from({ length: 30_000 }, () => 10 ** (24 * uniform() - 7));
const short = scattered.map((value, i) => Number(value.toPrecision(1 + (i % 16))));
const values = [...edges, ...edges.map((value) => -value), ...scattered, ...short];

test('writeNumber reads back exactly, and is no longer than the runtime makes it', () => {
  const isWrong = (value: number) => {
    const text = written((out) => writeNumber(out, value));
    return JSON.parse(text) !== value || text.length > String(value).length;
  };
  expect(values.filter(isWrong)).toEqual([]);
  forAll(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => expect(isWrong(value)).toBe(false), 5000);
});

test('writeNumber spells whole numbers of every length as the runtime does', () => {
  const wholes = exponents.flatMap((exponent) => [-1, 0, 1].map((step) => Math.round(10 ** exponent) + step));
  const all = [...wholes, ...scattered.map(Math.round), ...Array(10_001).keys()];
  expect(all.filter((value) => written((out) => writeNumber(out, value)) !== String(value))).toEqual([]);
});

test.each([6, 7, 8, 9, 12, 15, 16])('writeRounded keeps %i digits, and roundedTo gives the same double', (digits) => {
  const isWrong = (value: number) => {
    const read = JSON.parse(written((out) => writeRounded(out, value, digits)));
    if (read !== roundedTo(value, digits)) return true;
    if (digits > 15) return read !== value;
    // A value within a rounding error of a tie may go either way.
    return ![1, 1 - 2 ** -52, 1 + 2 ** -52].some((nudge) => read === Number((value * nudge).toPrecision(digits)));
  };
  expect(values.filter(isWrong)).toEqual([]);
});

test.each([
  [0, '0'],
  [-0, '0'],
  [NaN, 'null'],
  [Infinity, 'null'],
  [-Infinity, 'null'],
  [Number.MIN_VALUE, '5e-324'],
  [1200, '1200'],
  [-0.25, '-0.25'],
])('%d is written as %s', (value, text) => {
  expect(written((out) => writeNumber(out, value))).toBe(text);
  expect(written((out) => writeRounded(out, value, 7))).toBe(text);
});
