import { roundedTo } from '../bytes/decimal.js';
import type { Fragment } from '../bytes/fragment.js';
import { BLANK, intervalDigits, JsonWriter, probabilityDigits, type Template } from '../bytes/json-writer.js';
import { ByteWriter } from '../bytes/writer.js';
import { memo } from '../math/memo.js';

type Members = Record<string, unknown>;

/** The values of a record's blanks, and the place of the next one to use. */
interface Blanks {
  values: unknown[];
  at: number;
}

/** Gives the object that parsing a model's JSON would give, from the same templates and with no text in between. */
export class ObjectWriter extends JsonWriter {
  private readonly templates: Template[] = [];
  private readonly blanks: Blanks = { values: [], at: 0 };
  private templateCount = 0;

  constructor() {
    super(new ByteWriter(0));
  }

  /** Starts a record. */
  reset(): this {
    this.templateCount = this.blanks.at = 0;
    return this;
  }

  /** Adds the members that have been written since `reset`. */
  addTo(record: Members): Members {
    this.blanks.at = 0;
    for (let i = 0; i < this.templateCount; i++) fillerOf(this.templates[i]!)(record, this.blanks);
    return record;
  }

  override begin(template: Template): this {
    this.templates[this.templateCount++] = template;
    return this;
  }

  override number(value: number): this {
    return this.fill(asJson(value));
  }

  override probability(value: number): this {
    return this.number(roundedTo(value, probabilityDigits(value)));
  }

  override interval(low: number, high: number): this {
    const digits = intervalDigits(low, high);
    return this.number(roundedTo(low, digits)).number(roundedTo(high, digits));
  }

  override numbersByName(names: readonly Fragment[], values: readonly number[]): this {
    return this.fill(Object.fromEntries(names.map((name, i) => [nameIn(name), asJson(values[i]!)])));
  }

  override sharesByName(names: readonly Fragment[], weights: readonly number[], total: number): this {
    return this.numbersByName(
      names,
      weights.map((weight) => roundedTo(weight / total, probabilityDigits(weight / total))),
    );
  }

  override value(value: unknown): this {
    return this.fill(JSON.parse(JSON.stringify(value)));
  }

  private fill(value: unknown): this {
    this.blanks.values[this.blanks.at++] = value;
    return this;
  }
}

/** JSON has no NaN, no infinity and no negative zero. */
function asJson(value: number): number | null {
  return Number.isFinite(value) ? value + 0 : null;
}

/** Undoes `memberName`. */
const nameIn = memo(({ content }: Fragment) => JSON.parse(String(content).slice(1, -1)) as string);

const fillerOf = memo(({ members }: Template) => filler(members));

function filler(shape: object): (target: Members, blanks: Blanks) => Members {
  const names = Object.keys(shape);
  const makers = Object.values(shape).map(maker);
  return (target, blanks) => {
    for (let i = 0; i < names.length; i++) target[names[i]!] = makers[i]!(blanks);
    return target;
  };
}

function maker(shape: unknown): (blanks: Blanks) => unknown {
  if (shape === BLANK) return (blanks) => blanks.values[blanks.at++];
  if (typeof shape !== 'object' || shape === null) return () => shape;
  if (Array.isArray(shape)) {
    const makers = shape.map(maker);
    return (blanks) => makers.map((make) => make(blanks));
  }
  const fill = filler(shape);
  return (blanks) => fill({}, blanks);
}
