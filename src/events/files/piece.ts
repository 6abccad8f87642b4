import { LIMITS } from '../../fields/limits.js';
import type { Reject } from '../../fields/reject.js';
import { tooLarge } from '../over-limit.js';

/** The start of an event whose end is in a later chunk. Past the limit on an event, only its length is kept. */
export class Piece {
  length = 0;
  private parts: Buffer[] = [];

  add(part: Buffer): void {
    this.length += part.length;
    if (this.length <= LIMITS.eventBytes) this.parts.push(part);
    else this.parts = [];
  }

  /** Gives the whole event, and starts again. */
  take(): Buffer | Reject {
    const { length, parts } = this;
    this.length = 0;
    this.parts = [];
    return length <= LIMITS.eventBytes ? Buffer.concat(parts) : tooLarge(length);
  }
}
