// Decoded Protobuf messages to JSON.
import protobuf from 'protobufjs';
import { memberName } from '../../../bytes/json-writer.js';
import type { ByteWriter } from '../../../bytes/writer.js';
import { checkEventSize } from '../../over-limit.js';
import { closeArray, closeObject, COLON, COMMA } from '../json-parts.js';
import * as typed from '../typed-values.js';
import { type Wanted, wantedNames, wantedOfItems, wantedOfMember } from '../wanted.js';

/** What the library makes of a value, which only its field's type tells. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Writer<Value = any> = (out: ByteWriter, value: Value) => unknown;
type Message = Record<string, unknown>;
type Long = protobuf.Long;

/** Also takes the fields that are not wanted out of the types, so that decoding skips them. */
export function messageWriter(type: protobuf.Type, wanted: Wanted): Writer<protobuf.Message> {
  const compiler = new Compiler();
  const write = compiler.message(type, wanted);
  for (const [pruned, kept] of compiler.kept)
    for (const field of pruned.fieldsArray) if (!kept.has(field)) pruned.remove(field);
  return write;
}

const writeString: Writer<string> = (out, text) => out.utf8(JSON.stringify(text));

function integerOf(long: Long): typed.Integer {
  const { low, high, unsigned } = long;
  const value = (unsigned ? high >>> 0 : high) * 2 ** 32 + (low >>> 0);
  return Number.isSafeInteger(value) ? value : (BigInt(unsigned ? high >>> 0 : high) << 32n) | BigInt(low >>> 0);
}

const SCALARS: Partial<Record<string, Writer>> = {
  bool: typed.writeBoolean,
  float: typed.writeFloat,
  double: typed.writeDouble,
  string: writeString,
  bytes: (out, bytes: Uint8Array) => typed.writeBase64(out, Buffer.from(bytes)),
};

/** Messages that stand for one value. */
const WELL_KNOWN: Partial<Record<string, Writer>> = {
  '.google.protobuf.Timestamp': (out, { seconds, nanos }: { seconds: Long; nanos: number }) => {
    if (nanos < 0 || nanos >= 1e9) throw new RangeError('the nanoseconds are out of range');
    typed.writeTime(out, Number(integerOf(seconds)), nanos);
  },
  '.google.protobuf.Duration': (out, { seconds, nanos }: { seconds: Long; nanos: number }) =>
    typed.writeDouble(out, (Number(integerOf(seconds)) * 1e9 + nanos) / 1e9),
  '.google.type.Date': (out, { year, month, day }: Record<string, number>) =>
    writeString(out, [year, month, day].map((part, i) => String(part).padStart(i === 0 ? 4 : 2, '0')).join('-')),
  '.confluent.type.Decimal': (out, { value, scale }: { value: Uint8Array; scale: number }) =>
    typed.writeDecimal(out, Buffer.from(value), scale),
};

/** Messages that stand for their one field, or for the one that is set. */
const WRAPPER = /^\.google\.(protobuf\.(\w*Value|Struct)|type\.Decimal)$/;

class Compiler {
  readonly kept = new Map<protobuf.Type, Set<protobuf.Field>>();
  /** By name and by what is wanted of them, which also lets a message hold itself. */
  private readonly messages = new Map<string, Writer>();

  message(type: protobuf.Type, wanted: Wanted): Writer {
    const key = JSON.stringify([type.fullName, wanted]);
    if (this.messages.has(key)) return this.messages.get(key)!;
    this.messages.set(key, (out, message) => write(out, message));
    const write: Writer = WELL_KNOWN[type.fullName] ?? this.wrapper(type) ?? this.members(type, wanted);
    return write;
  }

  private wrapper(type: protobuf.Type): Writer<Message> | undefined {
    if (!WRAPPER.test(type.fullName)) return undefined;
    const writers = new Map(type.fieldsArray.map((field) => [field.name, this.field(field.resolve(), 'all')]));
    const only = writers.size === 1 ? type.fieldsArray[0]!.name : undefined;
    return (out, message) => {
      const name = only ?? (message.kind as string | undefined) ?? 'nullValue';
      return name === 'nullValue' ? typed.NULL.writeTo(out) : writers.get(name)!(out, message[name]);
    };
  }

  private members(type: protobuf.Type, wanted: Wanted): Writer<Message> {
    const members = type.fieldsArray.filter(isResolved).flatMap((field) =>
      wantedNames(wanted, [field.name, field.jsonName]).map((known) => ({
        field,
        lead: memberName(known),
        write: this.field(field, wantedOfMember(wanted, known)),
      })),
    );
    this.kept.set(type, new Set([...(this.kept.get(type) ?? []), ...members.map(({ field }) => field)]));
    return (out, message) => {
      const opening = out.length;
      for (const { field, lead, write } of members) {
        if (!Object.hasOwn(message, field.name) && isOptional(field)) continue;
        lead.writeTo(out);
        write(out, message[field.name]);
      }
      closeObject(out, opening);
    };
  }

  private field(field: protobuf.Field, wanted: Wanted): Writer {
    if (field instanceof protobuf.MapField) return mapWriter(field.keyType, this.value(field, 'all'));
    if (!field.repeated) return this.value(field, wanted);
    // Registries may spell a map out as a list of entries.
    const { resolvedType: item } = field;
    if (item instanceof protobuf.Type && item.options?.map_entry)
      return entriesWriter(this.value(item.fields.value!.resolve(), 'all'));
    const write = this.value(field, wantedOfItems(wanted));
    return (out, items: unknown[]) => {
      const opening = out.length;
      for (const value of items) {
        write(out.byte(COMMA), value);
        checkEventSize(out.length);
      }
      closeArray(out, opening);
    };
  }

  private value({ type, resolvedType }: protobuf.FieldBase, wanted: Wanted): Writer {
    if (resolvedType instanceof protobuf.Type) return this.message(resolvedType, wanted);
    if (resolvedType) return (out, id: number) => out.utf8(JSON.stringify(resolvedType.valuesById[id] ?? id));
    if (type.endsWith('64')) return (out, long: Long) => typed.writeInteger(out, integerOf(long));
    return SCALARS[type] ?? typed.writeInteger;
  }
}

/** A field whose type is in none of the files at hand is left out. */
function isResolved(field: protobuf.Field): boolean {
  try {
    return field.resolve().resolved;
  } catch {
    return false;
  }
}

/** Other fields do not send zero, false or an enum's first name. The library knows which once it has decoded. */
function isOptional(field: protobuf.Field): boolean {
  if (field.repeated || field.map) return false;
  return field.resolvedType instanceof protobuf.Type || (field.hasPresence && field.options?.default === undefined);
}

function mapWriter(keyType: string, writeValue: Writer): Writer<Message> {
  const write = entriesWriter(writeValue);
  const isUnsigned = keyType === 'uint64' || keyType === 'fixed64';
  // The library packs a key of 64 bits into eight characters.
  const keyOf = (name: string): unknown =>
    keyType.endsWith('64') && name.length === 8
      ? integerOf(protobuf.util.longFromHash(name, isUnsigned) as Long)
      : name;
  return (out, map) =>
    write(
      out,
      Object.entries(map).map(([name, value]) => ({ key: keyOf(name), value })),
    );
}

function entriesWriter(writeValue: Writer): Writer<{ key: unknown; value: unknown }[]> {
  return (out, entries) => {
    const opening = out.length;
    for (const { key, value } of entries) {
      writeString(out.byte(COMMA), String(key));
      if (value === null) typed.NULL.writeTo(out.byte(COLON));
      else writeValue(out.byte(COLON), value);
      checkEventSize(out.length);
    }
    closeObject(out, opening);
  };
}
