// An exposure's readings and an outcome's amounts. The layout gives their lengths, so those are not stored.
import type { ByteReader } from '../../../bytes/reader.js';
import type { ByteWriter } from '../../../bytes/writer.js';

export function writeNumbers(numbers: number[], out: ByteWriter): void {
  for (const number of numbers) out.number(number);
}

export function readNumbers(count: number, from: ByteReader): number[] {
  const numbers: number[] = [];
  while (numbers.length < count) numbers.push(from.number());
  return numbers;
}

/** Orders lists of the same length by their first difference. */
export function compareNumbers(a: number[], b: number[]): number {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return a[i]! - b[i]!;
  return 0;
}
