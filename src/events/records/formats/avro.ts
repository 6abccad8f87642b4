// Avro to JSON with no objects between. avsc's own decoder makes every field, and refuses a long beyond 2^53.
import type avro from 'avsc';
import { Fragment } from '../../../bytes/fragment.js';
import { memberName, writeText } from '../../../bytes/json-writer.js';
import type { Span } from '../../../bytes/span.js';
import type { ByteWriter } from '../../../bytes/writer.js';
import { checkEventSize } from '../../over-limit.js';
import { closeArray, closeObject, COLON, COMMA } from '../json-parts.js';
import * as typed from '../typed-values.js';
import { isWanted, type Wanted, wantedNames, wantedOfItems, wantedOfMember } from '../wanted.js';
import { AvroInput } from './avro-input.js';
import { type AvroSchema, parseAvro } from './avro-schema.js';
import type { Format, RegisteredSchema } from './format.js';
import { spellUuid } from './frame.js';

/** Reads one value, and writes it unless it was compiled to be skipped. */
type Step = (from: AvroInput, out: ByteWriter) => unknown;

const NOTHING: Wanted = [];

export function avroFormat(registered: RegisteredSchema): Format {
  const schema = parseAvro(registered);
  return (wanted) => {
    const step = new Compiler(schema).compile(schema.type, wanted);
    const from = new AvroInput();
    return (payload, _rest, out) => {
      from.begin(payload);
      step(from, out);
      from.finish();
    };
  };
}

class Compiler {
  /** By name and by what is wanted of them, which also lets a record hold itself. */
  private readonly records = new Map<string, Step>();

  constructor(private readonly schema: AvroSchema) {}

  compile(type: avro.Type, wanted: Wanted): Step {
    switch (type.typeName) {
      case 'record':
      case 'error':
        return this.record(type as avro.types.RecordType, wanted);
      case 'union:wrapped': {
        const branches = (type as avro.types.WrappedUnionType).types.map((branch) => this.compile(branch, wanted));
        return (from, out) => from.choice(branches)(from, out);
      }
      case 'array': {
        const item = this.compile((type as avro.types.ArrayType).itemsType, wantedOfItems(wanted));
        return isWanted(wanted) ? blocks((from, out) => item(from, out.byte(COMMA)), closeArray) : blocks(item);
      }
      case 'map':
        return this.map((type as avro.types.MapType).valuesType as avro.Type, wanted);
      default:
        return isWanted(wanted) ? this.scalar(type) : skipScalar(type);
    }
  }

  private record(type: avro.types.RecordType, wanted: Wanted): Step {
    const writes = isWanted(wanted);
    if (writes && type.name === typed.VARIABLE_DECIMAL) return variableDecimal;
    const key = JSON.stringify([type.name, wanted]);
    if (this.records.has(key)) return this.records.get(key)!;
    const fields: Step[] = [];
    this.records.set(key, (from, out) => {
      const opening = out.length;
      from.enter();
      for (let i = 0; i < fields.length; i++) fields[i]!(from, out);
      from.leave();
      if (writes) closeObject(out, opening);
    });
    fields.push(...type.fields.map((field) => this.field(field, wanted)));
    return this.records.get(key)!;
  }

  /** A field that was renamed also answers to its aliases. */
  private field({ name, aliases, type }: avro.types.Field, wanted: Wanted): Step {
    const members = wantedNames(wanted, [name, ...aliases]).map((known): Step => {
      const [lead, value] = [memberName(known), this.compile(type, wantedOfMember(wanted, known))];
      return (from, out) => {
        lead.writeTo(out);
        value(from, out);
      };
    });
    if (members.length <= 1) return members[0] ?? this.compile(type, NOTHING);
    return (from, out) => {
      const { at } = from;
      for (const member of members) {
        from.at = at;
        member(from, out);
      }
    };
  }

  private map(values: avro.Type, wanted: Wanted): Step {
    const writes = isWanted(wanted);
    const value = this.compile(values, writes ? 'all' : NOTHING);
    const entry: Step = (from, out) => {
      const key = from.bytes();
      if (writes) writeText(out.byte(COMMA), key).byte(COLON);
      value(from, out);
    };
    return blocks(entry, writes ? closeObject : undefined);
  }

  private scalar(type: avro.Type): Step {
    const { logicalType, scale = 0, 'connect.name': connectName } = this.schema.annotations.get(type) ?? {};
    switch (type.typeName) {
      case 'null':
        return (_from, out) => typed.NULL.writeTo(out);
      case 'boolean':
        return (from, out) => typed.writeBoolean(out, from.boolean());
      case 'int':
      case 'long': {
        const write = typed.TIME_TYPES.get(logicalType) ?? typed.TIME_TYPES.get(connectName) ?? typed.writeInteger;
        return (from, out) => write(out, from.long());
      }
      case 'float':
        return (from, out) => typed.writeFloat(out, from.float());
      case 'double':
        return (from, out) => typed.writeDouble(out, from.double());
      case 'string':
        return (from, out) => writeText(out, from.bytes());
      case 'enum': {
        const symbols = (type as avro.types.EnumType).symbols.map((symbol) => new Fragment(JSON.stringify(symbol)));
        return (from, out) => from.choice(symbols).writeTo(out);
      }
    }
    const { size } = type as Partial<avro.types.FixedType>;
    if (logicalType === 'decimal' && Number.isInteger(Number(scale)))
      return (from, out) => typed.writeDecimal(out, bufferOf(from.bytes(size)), Number(scale));
    if (logicalType === 'uuid' && size === 16)
      return (from, out) => out.utf8(`"${spellUuid(bufferOf(from.bytes(size)).toString('hex'))}"`);
    return (from, out) => typed.writeBase64(out, bufferOf(from.bytes(size)));
  }
}

const WIDTHS: Partial<Record<string, number>> = { null: 0, boolean: 1, float: 4, double: 8 };

function skipScalar(type: avro.Type): Step {
  if (['int', 'long', 'enum'].includes(type.typeName)) return (from) => from.int();
  const size = WIDTHS[type.typeName] ?? (type as Partial<avro.types.FixedType>).size;
  return (from) => from.bytes(size);
}

function blocks(item: Step, close?: (out: ByteWriter, opening: number) => void): Step {
  return (from, out) => {
    const opening = out.length;
    for (let left = from.block(); left > 0; left = left - 1 || from.block()) {
      item(from, out);
      checkEventSize(out.length);
    }
    close?.(out, opening);
  };
}

function variableDecimal(from: AvroInput, out: ByteWriter): void {
  const scale = from.int();
  typed.writeDecimal(out, bufferOf(from.bytes()), scale);
}

function bufferOf({ bytes, start, end }: Span): Buffer {
  return bytes.subarray(start, end);
}
