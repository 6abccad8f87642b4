import { promisify } from 'node:util';
import { gunzipSync, gzip } from 'node:zlib';
import { Decompress } from 'fzstd';
import { compressFrame, decompressFrameSync } from 'lz4-napi';
import { compress as snappy, uncompressSync } from 'snappy';
import { ByteReader } from '../../bytes/reader.js';
import { ByteWriter } from '../../bytes/writer.js';

/** The most that one record batch may unpack to. Producers' own batches are a megabyte or so. */
export const UNPACKED_BYTES_MAX = 128 * 1024 * 1024;

export const CODECS = { none: 0, gzip: 1, snappy: 2, lz4: 3, zstd: 4 } as const;
export type Compression = keyof typeof PACKERS;

const PACKERS = {
  none: (records: Buffer) => Promise.resolve(records),
  gzip: (records: Buffer) => promisify(gzip)(records, { level: 1 }),
  // Without the copy, each result would hold on to room for the worst case until it is collected.
  snappy: (records: Buffer) => snappy(records, { copyOutputData: true }),
  lz4: (records: Buffer) => compressFrame(records),
};

export function compress(records: Buffer, compression: Compression): Promise<Buffer> {
  return PACKERS[compression](records);
}

export function decompress(packed: Buffer, codec: number): Buffer {
  switch (codec) {
    case CODECS.none:
      return packed;
    case CODECS.gzip:
      return gunzipSync(packed, { maxOutputLength: UNPACKED_BYTES_MAX });
    case CODECS.snappy:
      return unsnappy(packed);
    case CODECS.lz4:
      return unlz4(packed);
    case CODECS.zstd:
      return unzstd(packed);
    default:
      throw new Error(`compression codec ${codec} is unknown`);
  }
}

function checkSize(bytes: number): void {
  if (bytes > UNPACKED_BYTES_MAX) throw new Error(`it unpacks to more than ${UNPACKED_BYTES_MAX} bytes`);
}

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');

/** librdkafka writes one block. Java writes a 16-byte header and then blocks, each after its length. */
function unsnappy(packed: Buffer): Buffer {
  const blocks: Buffer[] = [];
  if (!packed.subarray(0, 8).equals(XERIAL_MAGIC)) blocks.push(packed);
  else
    for (const from = new ByteReader().moveTo(packed, 16); from.at < packed.length;)
      blocks.push(from.slice(from.int32()));
  // A block begins with its unpacked size.
  checkSize(blocks.reduce((total, block) => total + new ByteReader(block).varint(), 0));
  return Buffer.concat(blocks.map((block) => uncompressSync(block) as Buffer));
}

const LZ4_MAGIC = 0x184d2204;

/** The library takes no limit, so the frame's blocks are counted first. Like Java, it reads one frame. */
function unlz4(packed: Buffer): Buffer {
  if (packed.readUInt32LE(0) !== LZ4_MAGIC) throw new Error('it is not an lz4 frame');
  const flags = packed.readUInt8(4);
  const blockBytesMax = 2 ** (8 + 2 * ((packed.readUInt8(5) >> 4) & 7));
  let at = 7 + (flags & 0x08 ? 8 : 0) + (flags & 0x01 ? 4 : 0);
  for (let bound = 0, header; (header = packed.readUInt32LE(at)) !== 0;) {
    const size = header & 0x7fffffff;
    // No block unpacks to over 255 times its size.
    checkSize((bound += Math.min(blockBytesMax, 255 * size)));
    at += 4 + size + (flags & 0x10 ? 4 : 0);
  }
  if (at + 4 + (flags & 0x04 ? 4 : 0) !== packed.length) throw new Error('it is not one whole lz4 frame');
  return decompressFrameSync(packed);
}

const ZSTD_MAGIC = 0xfd2fb528;
const ZSTD_BLOCK_BYTES = 128 * 1024;
const ZSTD_RUN_BLOCK = 1;
const ZSTD_PACKED_BLOCK = 2;
/** The library allocates a frame's window, and shifts all of it after every block. This bounds the bytes shifted. */
const ZSTD_WORK_MAX = 64 * UNPACKED_BYTES_MAX;

function unzstd(packed: Buffer): Buffer {
  const frames: Buffer[] = [];
  for (let at = 0, bound = 0, work = 0; at < packed.length;) {
    const frame = measureZstdFrame(packed.subarray(at));
    checkSize((bound += frame.bound));
    if ((work += frame.work) > ZSTD_WORK_MAX) throw new Error('its zstd window is too large for so many blocks');
    frames.push(frame.bytes);
    at += frame.bytes.length;
  }
  const out = new ByteWriter(4 * packed.length);
  for (const frame of frames) new Decompress((chunk) => out.copy(chunk)).push(frame, true);
  return out.bytes.subarray(0, out.length);
}

/** A copy of the first frame (RFC 8878, section 3.1.1) with no larger a window than it can need, and what it may cost. */
function measureZstdFrame(packed: Buffer): { bytes: Buffer; bound: number; work: number } {
  if (packed.readUInt32LE(0) !== ZSTD_MAGIC) throw new Error('it is not a zstd frame');
  const flags = packed.readUInt8(4);
  const hasWindow = !(flags & 0x20);
  const sizeAt = (hasWindow ? 6 : 5) + [0, 1, 2, 4][flags & 3]!;
  let at = sizeAt + [hasWindow ? 0 : 1, 2, 4, 8][flags >> 6]!;
  const declared = packed.subarray(sizeAt, at).reduceRight((size, byte) => 256 * size + byte, 0);
  let bound = 0;
  let blocks = 0;
  for (let isLast = false; !isLast; blocks++) {
    const header = packed.readUIntLE(at, 3);
    const [type, size] = [(header >> 1) & 3, header >> 3];
    isLast = (header & 1) === 1;
    bound += type === ZSTD_PACKED_BLOCK ? ZSTD_BLOCK_BYTES : size;
    at += 3 + (type === ZSTD_RUN_BLOCK ? 1 : size);
  }
  checkSize(declared);

  const bytes = Buffer.from(packed.subarray(0, at + (flags & 0x04 ? 4 : 0)));
  if (!hasWindow) return { bytes, bound, work: blocks * declared };
  // A window is 2 ** (10 + its top five bits) bytes, and up to as much again.
  bytes[5] = Math.min(bytes[5]!, Math.ceil(Math.log2(Math.max(bound, 1024)) - 10) << 3);
  return { bytes, bound, work: blocks * 2 ** (10 + (bytes[5] >> 3)) };
}
