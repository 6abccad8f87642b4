import avro from 'avsc';
import type { RegisteredSchema } from './format.js';

/** What a schema says of a type beyond its encoding. */
interface Annotation {
  logicalType?: unknown;
  scale?: unknown;
  'connect.name'?: unknown;
}

export interface AvroSchema {
  type: avro.Type;
  annotations: Map<avro.Type, Annotation>;
}

interface Definition extends Annotation {
  name?: string;
  namespace?: string;
  fields?: object[];
}

/** Parses a writer's schema. avsc drops annotations, so they are noted on the way. */
export function parseAvro({ text, references }: RegisteredSchema): AvroSchema {
  const annotations = new Map<avro.Type, Annotation>();
  const registry = Object.create(null) as Record<string, avro.Type>;
  const passed = new WeakSet<object>();

  const typeHook = (schema: unknown, options: Partial<avro.ForSchemaOptions>): avro.Type | undefined => {
    if (typeof schema !== 'object' || Array.isArray(schema) || passed.has(schema!)) return undefined;
    const definition = schema as Definition;
    const { name, namespace = options.namespace, fields } = definition;
    // Some producers spell out a type that they also refer to.
    if (name) delete registry[name.includes('.') || !namespace ? name : `${namespace}.${name}`];
    // Defaults play no part in reading what was written, and registries hold many that are not valid.
    const bare = {
      ...definition,
      default: undefined,
      fields: fields?.map((field) => ({ ...field, default: undefined })),
    };
    passed.add(bare);
    const type = avro.Type.forSchema(bare as unknown as avro.Schema, options);
    annotations.set(type, definition);
    return type;
  };
  const parse = (source: string): avro.Type =>
    avro.Type.forSchema(JSON.parse(source) as avro.Schema, {
      registry,
      typeHook,
      wrapUnions: true,
      noAnonymousTypes: true,
    });

  for (const reference of references) parse(reference.text);
  return { type: parse(text), annotations };
}
