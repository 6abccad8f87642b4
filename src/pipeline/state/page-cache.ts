// What the cache knows of each page, side by side in one array so that a lookup touches one cache line.
const START = 0;
const LENGTH = 1;
const ROOM = 2;
/** The number of the commit that stores the page's latest change. */
const COMMIT = 3;
const STRIDE = 4;

const ABSENT = -1;
const CACHE_LINE_BYTES = 64;
const ARENA_BYTES_MIN = 16 * 1024;
/** An arena is half as large again as its pages, and offsets into it have 31 bits. */
export const CACHE_BYTES_MAX = 2 ** 30;

/**
 * The pages of one table that are in memory. They all lie in one buffer,
 * so that a million keys cost their bytes and nothing to the garbage collector.
 */
export class PageCache {
  arena: Buffer = Buffer.alloc(0);
  /** The room that cached pages take up. */
  bytes = 0;
  /** Of no use, but the compiler would drop reads whose result is not kept. */
  touched = 0;
  private arenaUsed = 0;
  private slots: Int32Array;
  private absent: number;
  private evictionHand = 0;

  /** Pages start as absent if Redis may hold them, and else as empty. */
  constructor(
    public count: number,
    stored: boolean,
  ) {
    this.slots = new Int32Array(count * STRIDE);
    this.absent = stored ? count : 0;
    for (let page = 0; page < this.absent; page++) this.slots[page * STRIDE + LENGTH] = ABSENT;
  }

  get isComplete(): boolean {
    return this.absent === 0;
  }

  has(page: number): boolean {
    return this.slots[page * STRIDE + LENGTH] !== ABSENT;
  }

  start(page: number): number {
    return this.slots[page * STRIDE + START]!;
  }

  length(page: number): number {
    return this.slots[page * STRIDE + LENGTH]!;
  }

  /** Reads a byte of each cache line, so that the processor fetches them side by side and not as a search meets them. */
  touch(start: number, end: number): void {
    const { arena } = this;
    let bits = 0;
    for (let at = start; at < end; at += CACHE_LINE_BYTES) bits |= arena[at]!;
    this.touched = bits;
  }

  /** A view that holds until the cache next changes. */
  read(page: number): Buffer {
    return this.arena.subarray(this.start(page), this.start(page) + this.length(page));
  }

  write(page: number, content: Buffer): void {
    if (!this.has(page)) this.absent--;
    this.release(page, 0);
    const start = this.resize(page, content.length);
    this.arena.set(content, start);
  }

  /** Adds an empty page, and gives its number. */
  add(): number {
    if (this.count * STRIDE === this.slots.length) {
      const larger = new Int32Array(2 * this.slots.length);
      larger.set(this.slots);
      this.slots = larger;
    }
    return this.count++;
  }

  /** Sets a page's length, keeps what it holds, and gives its start. It may move any page, and replace `arena`. */
  resize(page: number, length: number): number {
    const { slots } = this;
    const slot = page * STRIDE;
    if (length > slots[slot + ROOM]!) {
      const room = length + (length >> 2) + 32;
      if (this.arenaUsed + room > this.arena.length) this.compact(room);
      const start = slots[slot + START]!;
      this.arena.copyWithin(this.arenaUsed, start, start + slots[slot + LENGTH]!);
      this.bytes += room - slots[slot + ROOM]!;
      slots[slot + START] = this.arenaUsed;
      slots[slot + ROOM] = room;
      this.arenaUsed += room;
    }
    slots[slot + LENGTH] = length;
    return slots[slot + START]!;
  }

  /** Keeps the page until the commit is acknowledged. Tells whether it is new to that commit. */
  pin(page: number, commit: number): boolean {
    if (this.slots[page * STRIDE + COMMIT] === commit) return false;
    this.slots[page * STRIDE + COMMIT] = commit;
    return true;
  }

  /** Drops pages in turn until `bytesMax` is met, or until only those are left that Redis may not have yet. */
  evict(bytesMax: number, acknowledged: number): void {
    for (let tried = 0; tried < this.count && this.bytes > bytesMax; tried++) {
      const page = (this.evictionHand = (this.evictionHand + 1) % this.count);
      if (this.slots[page * STRIDE + ROOM] === 0 || this.slots[page * STRIDE + COMMIT]! > acknowledged) continue;
      this.release(page, ABSENT);
      this.absent++;
    }
  }

  private release(page: number, length: number): void {
    this.bytes -= this.slots[page * STRIDE + ROOM]!;
    this.slots[page * STRIDE + ROOM] = 0;
    this.slots[page * STRIDE + LENGTH] = length;
  }

  /** Moves the pages to a new arena, without the holes that moved and dropped ones have left. */
  private compact(extra: number): void {
    const { slots, arena: old } = this;
    this.arena = Buffer.allocUnsafeSlow(Math.ceil(1.5 * (this.bytes + extra)) + ARENA_BYTES_MIN);
    this.arenaUsed = 0;
    for (let page = 0, slot = 0; page < this.count; page++, slot += STRIDE) {
      const start = slots[slot + START]!;
      if (slots[slot + LENGTH]! > 0) old.copy(this.arena, this.arenaUsed, start, start + slots[slot + LENGTH]!);
      slots[slot + START] = this.arenaUsed;
      this.arenaUsed += slots[slot + ROOM]!;
    }
  }
}
