import { Fragment } from '../bytes/fragment.js';
import type { Span } from '../bytes/span.js';
import { decodeText } from '../bytes/text.js';
import { viewOf } from '../bytes/writer.js';
import { type Field, Kind } from '../fields/field.js';
import { LIMITS } from '../fields/limits.js';
import { Reject } from '../fields/reject.js';
import type { Selection } from '../fields/selection.js';
import { checkEventSize, tooDeep } from './over-limit.js';
import { Member, type PathNode, PathTree } from './path-tree.js';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const MINUS = 0x2d;
const PLUS = 0x2b;
const POINT = 0x2e;
const ZERO = 0x30;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;

const ESCAPE = /^(["\\/bfnrt]|u[\da-fA-F]{4})/;
/** Nothing, or the start of a literal or of an escape. */
const CUT_TOKEN = /^(|t|tr|tru|f|fa|fal|fals|n|nu|nul|u[\da-fA-F]{0,3})$/;
const LEAD_BYTES_MAX = 64;

export const NO_OBJECT = 'the event must be a JSON object, starting with {';

/**
 * Points the selected fields at their values in one JSON event, and builds nothing else.
 * It accepts the objects that JSON.parse accepts, several times faster, and large integers keep their digits.
 *
 * Each method takes the offset of its token and returns the offset after it. Only `value` looks for the event's end,
 * so the last token of a cut-off event may run into other bytes. It fails there, or at the next check.
 */
export class JsonEventReader {
  private readonly fields: Field[];
  private readonly tree: PathTree;
  private bytes: Buffer = Buffer.alloc(0);
  private view = viewOf(this.bytes);
  private start = 0;
  private end = 0;
  private events = 0;
  /** The kind of the last string or number read. */
  private kind: Kind = Kind.Missing;

  constructor({ fields }: Pick<Selection, 'fields'>) {
    this.fields = fields;
    this.tree = new PathTree(this.fields);
  }

  /** Throws a Reject unless the span is one JSON object. */
  read(event: Span): void {
    const { bytes, start, end } = event;
    checkEventSize(end - start);
    this.begin(event);
    let at = this.spaceWithin(start);
    if (at === end || bytes[at] !== OPEN_BRACE) throw new Reject('unreadable', NO_OBJECT);
    at = this.spaceWithin(this.object(at, this.tree.root, 1));
    if (at !== end) this.fail(at);
  }

  /**
   * Moves `item` on through an array that is known to be valid, and reads it as an event. False at the array's end.
   * Before the first item, `item` must end at the array's start.
   */
  readItem(array: Span, item: Span): boolean {
    this.begin(array);
    const separator = this.space(item.end);
    if (separator === array.end - 1) return false;
    const start = this.space(separator + 1);
    if (start === array.end - 1) return false;
    item.set(array.bytes, start, this.value(start, this.tree.root, 0));
    return true;
  }

  private begin({ bytes, start, end }: Span): void {
    if (bytes !== this.bytes) this.view = viewOf((this.bytes = bytes));
    this.start = start;
    this.end = end;
    this.events++;
    for (const field of this.fields) field.kind = Kind.Missing;
  }

  private value(at: number, node: PathNode, depth: number): number {
    const { bytes } = this;
    at = this.space(at);
    if (at >= this.end) this.fail(at);
    const first = bytes[at]!;
    // As in JSON.parse, the last of two members with one name wins, whole.
    if (node.fieldsBelow.length > 0 && node.revisit(this.events))
      for (const field of node.fieldsBelow) field.kind = Kind.Missing;

    let end: number;
    if (first === QUOTE) end = this.string(at);
    else if (first <= 0x39) end = this.number(at);
    else if (first !== OPEN_BRACE && first !== OPEN_BRACKET) end = this.literal(at);
    else {
      if (depth >= LIMITS.nesting) throw tooDeep();
      end = first === OPEN_BRACE ? this.object(at, node, depth + 1) : this.array(at, node, depth + 1);
      this.kind = Kind.Nested;
    }

    const { field } = node;
    if (field) {
      const quotes = first === QUOTE ? 1 : 0;
      field.set(bytes, at + quotes, end - quotes);
      field.kind = field.length === 0 ? Kind.Missing : this.kind;
    }
    return end;
  }

  /** Events of one feed repeat their names in one order, so the text up to the next value is first guessed whole. */
  private object(at: number, node: PathNode, depth: number): number {
    const { bytes, view } = this;
    const guessable = bytes.length - 3;
    for (let previous = node.opening; ;) {
      let member = previous.next;
      if (member && at + member.lead.length <= guessable && member.lead.standsAt(view, at)) {
        at += member.lead.length;
      } else {
        const isFirst = previous === node.opening;
        const separator = isFirst ? at : this.space(at);
        if (bytes[separator] === CLOSE_BRACE) return separator + 1;
        if (!isFirst && bytes[separator] !== COMMA) this.fail(separator);
        const name = this.space(separator + 1);
        if (isFirst && bytes[name] === CLOSE_BRACE) return name + 1;
        if (bytes[name] !== QUOTE) this.fail(name);
        const nameEnd = this.string(name);
        const colon = this.space(nameEnd);
        if (bytes[colon] !== COLON) this.fail(colon);
        member = this.member(node, previous, at, colon + 1, name, nameEnd);
        at = colon + 1;
      }
      at = this.value(at, member.node, depth);
      previous = member;
    }
  }

  /** Looks up a member that was not guessed, and makes it the next guess if there is room to remember it. */
  private member(
    parent: PathNode,
    previous: Member,
    lead: number,
    leadEnd: number,
    name: number,
    nameEnd: number,
  ): Member {
    const { bytes } = this;
    const text = decodeText(bytes, lead, leadEnd);
    const known = parent.members.get(text);
    if (known) return (previous.next = known);
    const spelled = decodeText(bytes, name + 1, nameEnd - 1);
    const node = this.tree.child(parent, spelled.includes('\\') ? (JSON.parse(`"${spelled}"`) as string) : spelled);
    if (leadEnd - lead > LEAD_BYTES_MAX || !parent.hasRoom()) return new Member(node);
    const member = new Member(node, new Fragment(bytes.subarray(lead, leadEnd)));
    parent.members.set(text, member);
    return (previous.next = member);
  }

  private array(at: number, node: PathNode, depth: number): number {
    const { bytes, tree } = this;
    at = this.space(at + 1);
    if (bytes[at] === CLOSE_BRACKET) return at + 1;
    for (let index = 0; ; index++) {
      const item = node.fieldsBelow.length > 0 ? tree.child(node, String(index)) : tree.ignored;
      at = this.space(this.value(at, item, depth));
      if (bytes[at] === CLOSE_BRACKET) return at + 1;
      if (bytes[at++] !== COMMA) this.fail(at - 1);
    }
  }

  private string(at: number): number {
    const { bytes } = this;
    this.kind = Kind.Ascii;
    for (;;) {
      const byte = bytes[++at]!;
      if (byte > QUOTE && byte < 0x80 && byte !== BACKSLASH) continue;
      if (byte === QUOTE) return at + 1;
      if (!(byte >= 0x20)) this.fail(at);
      if (byte < QUOTE) continue;
      this.kind = Kind.Text;
      if (byte !== BACKSLASH) continue;
      if (bytes[++at] !== QUOTE && !ESCAPE.test(bytes.toString('latin1', at, Math.min(at + 5, this.end))))
        this.fail(at);
    }
  }

  private number(at: number): number {
    const { bytes } = this;
    if (bytes[at] === MINUS) at++;
    at = bytes[at] === ZERO ? at + 1 : this.digits(at);
    if (bytes[at] === POINT) at = this.digits(at + 1);
    if ((bytes[at]! | 0x20) === 0x65)
      at = this.digits(bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
    this.kind = Kind.Number;
    return at;
  }

  private digits(start: number): number {
    const { bytes } = this;
    let at = start;
    while (bytes[at]! >= ZERO && bytes[at]! <= ZERO + 9) at++;
    return at > start ? at : this.fail(at);
  }

  private literal(at: number): number {
    const word = at + 4 <= this.end ? this.view.getInt32(at) : 0;
    if (word === FALS && at + 4 < this.end && this.bytes[at + 4] === 0x65) {
      this.kind = Kind.False;
      return at + 5;
    }
    this.kind = word === TRUE ? Kind.True : word === NULL ? Kind.Missing : this.fail(at);
    return at + 4;
  }

  private space(at: number): number {
    const { bytes } = this;
    while (bytes[at]! <= 0x20 && isSpace(bytes[at]!)) at++;
    return at;
  }

  private spaceWithin(at: number): number {
    while (at < this.end && isSpace(this.bytes[at]!)) at++;
    return at;
  }

  private fail(at: number): never {
    const rest = this.bytes.toString('utf8', at, Math.min(at + 12, this.end));
    if (CUT_TOKEN.test(rest)) throw new Reject('unreadable', 'the JSON is cut off');
    const found = JSON.stringify(rest);
    throw new Reject('unreadable', `the JSON is not valid at byte ${at - this.start + 1}, where it has ${found}`);
  }
}

const [TRUE, FALS, NULL] = ['true', 'fals', 'null'].map((word) => Buffer.from(word).readInt32BE());

export function isSpace(byte: number): boolean {
  return byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;
}
