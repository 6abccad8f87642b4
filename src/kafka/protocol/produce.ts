import type { Call } from '../kafkajs.js';
import { readList, readString, request, response, sizeOf, writeList, writeString } from './wire.js';

const ALL_REPLICAS = -1;
const TIMEOUT_MS = 20_000;

/** Produce, version 9, with one record batch for each partition. It gives each partition's error code. */
export function produceCall(topic: string, batches: [partition: number, parts: Buffer[]][]): Call<Map<number, number>> {
  const body = request((out, insert) => {
    out.byte(0).int16(ALL_REPLICAS).int32(TIMEOUT_MS); // No transaction
    writeList(out, [topic], () => {
      writeString(out, topic);
      writeList(out, batches, ([partition, parts]) => {
        out.int32(partition).varint(sizeOf(parts) + 1);
        insert(parts);
      });
    });
  });
  return { name: 'Produce', apiKey: 0, version: 9, body, decode };
}

function decode(payload: Buffer): Map<number, number> {
  const from = response(payload);
  const errorCodes = new Map<number, number>();
  readList(from, () => {
    readString(from); // Topic
    readList(from, () => {
      errorCodes.set(from.int32(), from.int16());
      from.skip(24); // Base offset, append time and log start
      readList(from, () => [from.int32(), readString(from)]); // Errors by record
      readString(from); // Error message
    });
  });
  return errorCodes;
}
