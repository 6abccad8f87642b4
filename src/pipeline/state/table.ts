import { ByteReader } from '../../bytes/reader.js';
import { Span } from '../../bytes/span.js';
import { ByteWriter, copyBytes, varintSize } from '../../bytes/writer.js';
import { PageCache } from './page-cache.js';
import { entriesOf, pageOf, PAGES_AT_FIRST, parentPage, writeEntry } from './pages.js';

/** Redis takes about as long to store a page of this size as to store one key. */
const PAGE_BYTES = 512;
const SPLITS_PER_BATCH_MAX = 4096;

export interface TableSize {
  pages: number;
  keys: number;
  bytes: number;
}

/**
 * A map from bytes to bytes, of which only some pages may be in memory.
 * Before a batch, `want` names its keys and the owner loads `takeMissing()`. After that, `find` and `put` never wait.
 */
export class Table {
  readonly cache: PageCache;
  /** The size of the pages that the next commit will hold. */
  changedBytes = 0;
  private keys: number;
  private bytes: number;
  private changed: number[] = [];
  private readonly missing = new Set<number>();
  private readonly reader = new ByteReader();
  private readonly entry = new ByteWriter();
  private readonly found = new Span();
  // Where `find` last looked. The offsets count from the page's start.
  private key = new Span();
  private page = 0;
  private entryAt = 0;
  private entryEnd = 0;

  constructor(
    stored: TableSize | undefined,
    private commit: number,
  ) {
    this.cache = new PageCache(stored?.pages ?? PAGES_AT_FIRST, stored !== undefined);
    this.keys = stored?.keys ?? 0;
    this.bytes = stored?.bytes ?? 0;
  }

  get size(): TableSize {
    return { pages: this.cache.count, keys: this.keys, bytes: this.bytes };
  }

  hasLoaded(key: Span): boolean {
    return this.cache.has(pageOf(key, this.cache.count));
  }

  want(key: Span): void {
    this.wantPage(pageOf(key, this.cache.count));
  }

  wantPage(page: number): void {
    if (!this.cache.has(page)) this.missing.add(page);
  }

  /** The pages to load before `grow` and the wanted keys can be used. */
  takeMissing(): number[] {
    const { cache } = this;
    for (let page = cache.count, goal = this.pagesNeeded(); page < goal; page++) {
      if (parentPage(page) < cache.count && !cache.has(parentPage(page))) this.missing.add(parentPage(page));
    }
    const pages = [...this.missing];
    this.missing.clear();
    return pages;
  }

  /** Splits pages until they are back to their usual size. */
  grow(): void {
    const { cache } = this;
    for (const goal = this.pagesNeeded(); cache.count < goal;) {
      const added = cache.add();
      const parent = parentPage(added);
      const content = Buffer.from(cache.read(parent));
      const [stay, move] = [new ByteWriter(content.length), new ByteWriter(content.length)];
      for (const { key, value, start } of entriesOf(content)) {
        (pageOf(key, cache.count) === added ? move : stay).copy(content, start, value.end);
      }
      this.replacePage(parent, stay);
      this.replacePage(added, move);
    }
  }

  /** The key's value, until the table next changes. */
  find(key: Span): Span | undefined {
    const { cache, reader } = this;
    const page = pageOf(key, cache.count);
    if (!cache.has(page)) throw new Error(`page ${page} was used before it was loaded`);
    const { arena } = cache;
    const start = cache.start(page);
    const end = start + cache.length(page);
    const { bytes, start: keyStart, length } = key;
    this.key = key;
    this.page = page;
    cache.touch(start, end);

    for (let at = start; at < end;) {
      const entryAt = at;
      let keyLength = arena[at]!;
      let valueLength = arena[at + 1]!;
      let keyAt = at + 2;
      // Both lengths mostly take one byte, and this loop is the hottest of a model with many keys.
      if ((keyLength | valueLength) > 0x7f) {
        keyLength = reader.moveTo(arena, at).varint();
        valueLength = reader.varint();
        keyAt = reader.at;
      }
      at = keyAt + keyLength + valueLength;
      if (keyLength !== length) continue;
      // Keys tend to share their beginning, so compare from the end.
      let i = length - 1;
      while (i >= 0 && arena[keyAt + i] === bytes[keyStart + i]) i--;
      if (i >= 0) continue;
      this.entryAt = entryAt - start;
      this.entryEnd = at - start;
      return this.found.set(arena, keyAt + keyLength, at);
    }
    this.entryAt = this.entryEnd = end - start;
    return undefined;
  }

  /** Sets the value of the key that `find` was last given. */
  put(value: ByteWriter): void {
    const { key, entry, cache } = this;
    const length = varintSize(key.length) + varintSize(value.length) + key.length + value.length;
    if (length === this.entryEnd - this.entryAt) {
      copyBytes(value.bytes, 0, value.length, cache.arena, this.found.start);
      return this.noteChange(this.page);
    }
    if (this.entryAt === this.entryEnd) this.keys++;
    entry.length = 0;
    writeEntry(key, value, entry);
    this.splice(entry);
  }

  remove(key: Span): void {
    if (!this.find(key)) return;
    this.keys--;
    this.splice(new ByteWriter(0));
  }

  /** Has `edit` write each value of a page anew. A key is dropped if nothing is written for it. */
  rewrite(page: number, edit: (value: Span, out: ByteWriter) => void): void {
    const content = this.cache.read(page);
    if (content.length === 0) return;
    const { entry: value } = this;
    const edited = new ByteWriter(content.length);
    for (const { key, value: stored } of entriesOf(content)) {
      value.length = 0;
      edit(stored, value);
      if (value.length === 0) this.keys--;
      else writeEntry(key, value, edited);
    }
    if (content.equals(edited.bytes.subarray(0, edited.length))) return;
    this.bytes += edited.length - content.length;
    this.replacePage(page, edited);
  }

  /** Copies out the changed pages for this commit. Later changes belong to the next one. */
  takeChanges(): [page: number, content: Buffer][] {
    const { cache, changed } = this;
    const copies = new ByteWriter(changed.reduce((total, page) => total + cache.length(page), 0));
    const changes = changed.map((page): [number, Buffer] => {
      const at = copies.length;
      copies.copy(cache.arena, cache.start(page), cache.start(page) + cache.length(page));
      return [page, copies.bytes.subarray(at, copies.length)];
    });
    this.changed = [];
    this.changedBytes = 0;
    this.commit++;
    return changes;
  }

  /** Puts `entry` in the place of the one that `find` found, or at the page's end. */
  private splice(entry: ByteWriter): void {
    const { cache, page, entryAt, entryEnd } = this;
    const length = cache.length(page);
    const growth = entry.length - (entryEnd - entryAt);
    this.noteChange(page);
    const start = cache.resize(page, length + growth);
    if (entryEnd < length) cache.arena.copyWithin(start + entryEnd + growth, start + entryEnd, start + length);
    copyBytes(entry.bytes, 0, entry.length, cache.arena, start + entryAt);
    this.bytes += growth;
    this.changedBytes += growth;
  }

  private replacePage(page: number, content: ByteWriter): void {
    this.noteChange(page);
    this.changedBytes += content.length - this.cache.length(page);
    this.cache.write(page, content.bytes.subarray(0, content.length));
  }

  private noteChange(page: number): void {
    if (!this.cache.pin(page, this.commit)) return;
    this.changed.push(page);
    this.changedBytes += this.cache.length(page);
  }

  /** Large values get about a page each, since more pages than that would only be empty. */
  private pagesNeeded(): number {
    return Math.min(Math.floor(this.bytes / PAGE_BYTES), 2 * this.keys, this.cache.count + SPLITS_PER_BATCH_MAX);
  }
}
