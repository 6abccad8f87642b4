import type { ServerResponse } from 'node:http';
import { eventFrame, RETRY } from './frames.js';

/** Beyond this much that the socket has not taken, a client is behind. */
const UNSENT_BYTES_MAX = 256 * 1024;

/** One open stream. */
export class Client {
  /** The last thing written. Many clients may be waiting on the same one. */
  lastWritten: Buffer | undefined;

  /** `lastOffsets` says where an earlier stream of the client's broke off. */
  constructor(
    readonly response: ServerResponse,
    readonly lastOffsets: number[] | undefined,
  ) {}

  get unsentBytes(): number {
    return this.response.writableLength;
  }

  get isFull(): boolean {
    return this.unsentBytes > UNSENT_BYTES_MAX;
  }

  write(bytes: Buffer): void {
    if (this.response.writableEnded || this.response.destroyed) return;
    this.response.write(bytes, () => this.lastWritten === bytes && (this.lastWritten = undefined));
    this.lastWritten = bytes;
  }

  /** A client that is not reading would never get to the reason, and would hold its memory for good. */
  end(message: string): void {
    if (this.unsentBytes > 0) this.response.destroy();
    else if (!this.response.writableEnded) this.response.end(RETRY + eventFrame('end', { message }));
  }
}
