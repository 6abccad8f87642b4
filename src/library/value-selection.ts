import { Field, Kind } from '../fields/field.js';
import type { Reject, RejectReason } from '../fields/reject.js';
import { type Expression, Selection } from '../fields/selection.js';

/** A field that holds a JavaScript value, so that a model's own reader can check it with no JSON in between. */
export class ValueField extends Field {
  private value: unknown;

  hold(value: unknown): void {
    this.value = value;
    if (typeof value === 'boolean') this.kind = value ? Kind.True : Kind.False;
    else if (typeof value === 'number') this.kind = Number.isFinite(value) ? Kind.Number : Kind.Nested;
    else if (typeof value === 'string') this.kind = value === '' ? Kind.Missing : Kind.Text;
    else if (value === undefined || value === null) this.kind = Kind.Missing;
    else this.kind = typeof value === 'bigint' ? Kind.Number : Kind.Nested;
  }

  override tryNumber(): number {
    return typeof this.value === 'number' ? this.value : this.encoded().tryNumber();
  }

  override decode(): string {
    return typeof this.value === 'string' ? this.value : String(this.value);
  }

  /** As JSON, which is how a list is read. */
  override toString(): string {
    return JSON.stringify(this.value);
  }

  override isVerbatim(): boolean {
    return false;
  }

  override reject(reason: RejectReason, needed: string): Reject {
    return this.encoded().reject(reason, needed);
  }

  /** The same value as an event would hold it. */
  encoded(): Field {
    const isObject = typeof this.value === 'object';
    const text =
      this.kind === Kind.Text ? JSON.stringify(this.value).slice(1, -1) : isObject ? 'an object' : this.decode();
    const bytes = Buffer.from(text);
    const field = new Field(this.path);
    field.set(bytes, 0, bytes.length).kind = this.kind;
    return field;
  }
}

/** The fields that a model names, filled from objects. */
export class ValueSelection extends Selection {
  private readonly held: { field: ValueField; steps: string[] }[] = [];
  private isComputing = false;

  override field(setting: string | Expression): Field {
    this.isComputing ||= typeof setting !== 'string';
    return typeof setting === 'string' ? this.valueField(setting) : super.field(setting);
  }

  valueField(path: string): ValueField {
    const known = this.held.find(({ field }) => field.path === path);
    if (!known) this.held.push({ field: new ValueField(path), steps: path.split('.') });
    return (known ?? this.held.at(-1)!).field;
  }

  fill(event: object): void {
    for (const { field, steps } of this.held) {
      const whole = (event as Record<string, unknown>)[field.path];
      field.hold(whole !== undefined || steps.length === 1 ? whole : steps.reduce(member, event));
    }
    if (!this.isComputing) return;
    // An expression hands a field on by its bytes.
    for (const { field } of this.held) field.copy(field.encoded());
    for (const computed of this.computed) computed.compute();
  }
}

function member(value: unknown, name: string): unknown {
  return typeof value === 'object' ? (value as Record<string, unknown> | null)?.[name] : undefined;
}
