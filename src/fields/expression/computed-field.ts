import { ByteWriter } from '../../bytes/writer.js';
import { Field, Kind } from '../field.js';
import { asReject, Reject, type RejectReason } from '../reject.js';
import { compile, type FieldSource, type Term } from './compile.js';
import { EXACT, isMissing, isRounded, toBoolean, type Value } from './values.js';

const SHOWN_CHARACTERS_MAX = 200;
/** Printable ASCII that JSON does not escape. */
const PLAIN = /^[ !#-[\]-~]*$/;

function nameOfExpression(source: string): string {
  const cut = source.length > SHOWN_CHARACTERS_MAX ? '…' : '';
  return `{ expr: ${source.slice(0, SHOWN_CHARACTERS_MAX).replace(/\s+/g, ' ').trim()}${cut} }`;
}

function within(name: string, { reason, message }: Reject): Reject {
  return new Reject(reason, `in ${name}, ${message}`);
}

/** An expression as a condition. Where a missing field leaves it open, it is false. */
export function expressionCondition(source: string, fields: FieldSource): () => boolean {
  const { evaluate } = compile(source, fields, 'boolean');
  const name = nameOfExpression(source);
  return () => {
    try {
      const value = evaluate();
      return !isMissing(value) && toBoolean(value);
    } catch (error) {
      throw within(name, asReject(error));
    }
  };
}

/** An expression's result, held as an event would hold it. A failure is kept, and rejects only those who read it. */
export class ComputedField extends Field {
  readonly term: Term;
  private readonly encoded = new ByteWriter();
  private value: Value = false;
  private failure: Reject | undefined = undefined;

  constructor(source: string, fields: FieldSource) {
    super(nameOfExpression(source));
    this.term = compile(source, fields, 'any');
  }

  /** Call it once the fields that it reads are those of the current event. */
  compute(): void {
    this.failure = undefined;
    try {
      this.hold(this.term.evaluate());
    } catch (error) {
      this.failure = asReject(error);
      this.value = false;
      // No reader takes this kind, so each comes to `fail`.
      this.kind = Kind.Nested;
    }
  }

  override tryNumber(): number {
    return typeof this.value === 'number' ? this.value : super.tryNumber();
  }

  override isVerbatim(): boolean {
    return !isRounded(this.value) && super.isVerbatim();
  }

  override text(): string {
    return isRounded(this.value) ? this.fail('out-of-range', EXACT) : super.text();
  }

  override fail(reason: RejectReason, needed: string): never {
    if (this.failure) throw within(this.path, this.failure);
    if (typeof this.value !== 'object') return super.fail(reason, needed);
    const { value, path } = this;
    throw within(path, isMissing(value) ? missing(value) : value.reject(reason, needed));
  }

  private hold(value: Value): void {
    this.value = value;
    if (typeof value === 'object') return this.copy(value);
    const { encoded } = this;
    const text = String(value);
    const isPlain = typeof value !== 'string' || PLAIN.test(text);
    encoded.length = 0;
    encoded.utf8(isPlain ? text : JSON.stringify(text).slice(1, -1));
    this.set(encoded.bytes, 0, encoded.length);
    if (typeof value === 'string') this.kind = text === '' ? Kind.Missing : isPlain ? Kind.Ascii : Kind.Text;
    else this.kind = typeof value === 'number' ? Kind.Number : value ? Kind.True : Kind.False;
  }
}

function missing({ path }: Field): Reject {
  return new Reject('missing-field', `${path} is missing or empty; if that is expected, give a default with ??`);
}
