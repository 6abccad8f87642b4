// The building blocks of Kafka's "flexible" messages: lengths are varints, one more than the length, and 0 for null.
// These are functions because subclasses would make the reader's and the writer's methods polymorphic, and slow everywhere.
import { ByteReader } from '../../bytes/reader.js';
import { ByteWriter } from '../../bytes/writer.js';

const NO_TAGS = 0;

/** What goes before a request's body: the size of it all, and the header. */
export function requestHeader(
  { apiKey, version, body }: { apiKey: number; version: number; body: Buffer[] },
  correlationId: number,
  clientId: string,
): Buffer {
  const out = new ByteWriter(64).int32(0).int16(apiKey).int16(version).int32(correlationId);
  out.int16(Buffer.byteLength(clientId)).utf8(clientId).byte(NO_TAGS);
  out.view.setInt32(0, out.length - 4 + sizeOf(body));
  return out.bytes.subarray(0, out.length);
}

export function sizeOf(parts: readonly Buffer[]): number {
  return parts.reduce((total, part) => total + part.length, 0);
}

/** A request's body. `insert` puts bytes after those written so far, and does not copy them. */
export function request(write: (out: ByteWriter, insert: (parts: Buffer[]) => void) => void): Buffer[] {
  const out = new ByteWriter();
  const body: Buffer[] = [];
  write(out, (parts) => body.push(out.take(), ...parts));
  return [...body, out.byte(NO_TAGS).take()];
}

export function writeString(out: ByteWriter, text: string): void {
  out.varint(Buffer.byteLength(text) + 1).utf8(text);
}

/** A list of structures. */
export function writeList<Item>(out: ByteWriter, items: readonly Item[], write: (item: Item) => void): void {
  out.varint(items.length + 1);
  for (const item of items) {
    write(item);
    out.byte(NO_TAGS);
  }
}

export function response(payload: Buffer): ByteReader {
  const from = new ByteReader(payload);
  readTags(from);
  return from;
}

export function readBytes(from: ByteReader): Buffer {
  return from.slice(Math.max(from.varint() - 1, 0));
}

export function readString(from: ByteReader): string {
  return readBytes(from).toString();
}

/** Spelled as Kafka's tools spell it. */
export function readUuid(from: ByteReader): string {
  return from.slice(16).toString('base64url');
}

export function readArray<Item>(from: ByteReader, read: () => Item): Item[] {
  const items: Item[] = [];
  for (let left = from.varint() - 1; left > 0; left--) items.push(read());
  return items;
}

/** A list of structures whose tagged fields are of no interest. */
export function readList<Item>(from: ByteReader, read: () => Item): Item[] {
  return readArray(from, () => {
    const item = read();
    readTags(from);
    return item;
  });
}

export function readTags(from: ByteReader): Map<number, Buffer> {
  const tags = new Map<number, Buffer>();
  for (let left = from.varint(); left > 0; left--) tags.set(from.varint(), from.slice(from.varint()));
  return tags;
}
