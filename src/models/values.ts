import { memberName } from '../bytes/json-writer.js';
import type { Field } from '../fields/field.js';
import { LIMITS } from '../fields/limits.js';

/** A number whose square can be summed. */
export function readAmount(field: Field): number {
  const value = field.number();
  return Math.abs(value) <= LIMITS.magnitude ? value : field.fail('over-limit', `no larger than ${LIMITS.magnitude}`);
}

/** A category that a key may discover. */
export function readCategory(field: Field): string {
  const name = field.text();
  // Measured as JSON, where an escape takes up to six bytes, because that is what every record will carry.
  const fits = 6 * name.length <= LIMITS.categoryBytes || memberName(name).length - 4 <= LIMITS.categoryBytes;
  return fits ? name : field.fail('over-limit', `a category of at most ${LIMITS.categoryBytes} bytes`);
}

export function readCount(field: Field, max: number): number {
  const count = field.number();
  if (Number.isInteger(count) && count >= 0 && count <= max) return count;
  return field.fail('out-of-range', `a whole number from 0 to ${max}`);
}
