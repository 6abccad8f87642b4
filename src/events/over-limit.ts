// The limits on a whole event, worded alike whatever its format.
import { LIMITS } from '../fields/limits.js';
import { Reject } from '../fields/reject.js';

export function checkEventSize(bytes: number): void {
  if (bytes > LIMITS.eventBytes) throw tooLarge(bytes);
}

export function tooLarge(bytes: number): Reject {
  return new Reject('over-limit', `the event has ${bytes} bytes; the limit is ${LIMITS.eventBytes}`);
}

export function tooDeep(): Reject {
  return new Reject('over-limit', `the event is nested more than ${LIMITS.nesting} deep`);
}
