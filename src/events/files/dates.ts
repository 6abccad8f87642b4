import { Span } from '../../bytes/span.js';
import { ByteWriter } from '../../bytes/writer.js';
import { ConfigError } from '../../config/errors.js';
import type { Field } from '../../fields/field.js';
import { asReject, Reject } from '../../fields/reject.js';
import { Selection } from '../../fields/selection.js';
import { EventCursor } from '../event-cursor.js';
import { EventBatch } from './batch.js';
import { dayNumberSetting, isDayNumber } from './day-number.js';
import { rejoin, takeHead } from './head.js';
import type { ReadOptions } from './options.js';
import { type DayOrder, WrittenDate } from './written-date.js';

/** How many records may wait for a date that shows whether days or months come first. */
const WAITING_MAX = 500_000;
const TWO_READINGS = 'could have the day or the month first, and no other date tells';
const ISO_DATE = /^\d{4}-\d\d-\d\d($|[T ]\d\d:[^apg]*$)/i;

/** A time in a record that is not in ISO 8601. */
interface Found {
  date: WrittenDate;
  start: number;
  end: number;
}

/** Respells a file's times in ISO 8601, so that the pipeline, and a topic that they are sent to, meet nothing else. */
export async function* withIsoDates(
  batches: AsyncIterable<EventBatch>,
  { time, each }: ReadOptions,
): AsyncGenerator<EventBatch> {
  if (typeof time?.field !== 'string' || time.format || time.unit) {
    yield* batches;
    return;
  }
  const finder = new DateFinder(time.field, each);
  const start = await takeHead(batches, (read) => read.at(-1)!.count > 0);
  refuseDayNumbers(start.head.at(-1), finder);
  const isRespelled = start.head.some((batch) => finder.inBatch(batch).some((found) => found.length > 0));
  const all = rejoin(start.head, start.rest);
  yield* isRespelled ? respell(all, finder) : all;
}

/** As epoch seconds they would all fall on 1 January 1970. */
function refuseDayNumbers(batch: EventBatch | undefined, finder: DateFinder): void {
  const first = batch?.count ? finder.firstNumber(batch.event(0, new Span())) : NaN;
  if (!isDayNumber(first)) return;
  const { file, line } = batch!.originOf(0);
  const { expr } = dayNumberSetting(finder.path);
  throw new ConfigError(
    `${file}:${line}: the time ${first} could be a spreadsheet's day number, or seconds. Set input.time to { expr: ${JSON.stringify(expr)}, unit: s } or { field: ${JSON.stringify(finder.path)}, unit: s }.`,
  );
}

async function* respell(batches: AsyncIterable<EventBatch>, finder: DateFinder): AsyncGenerator<EventBatch> {
  let order: DayOrder | undefined;
  let doubt: ConfigError | undefined;
  const waiting: EventBatch[] = [];
  let waitingRecords = 0;
  for await (const batch of batches) {
    const found = finder.inBatch(batch);
    found.forEach((times, i) => {
      for (const { date } of times) {
        order ??= date.orderShown;
        if (date.lacksCentury) throw unclear(batch, i, date, finder.path, 'has no century');
        if (!order && date.isAmbiguous) doubt ??= unclear(batch, i, date, finder.path, TWO_READINGS);
      }
    });
    if (doubt && !order) {
      waiting.push(batch);
      if ((waitingRecords += batch.count) > WAITING_MAX) break;
      continue;
    }
    for (const earlier of waiting.splice(0)) yield rewritten(earlier, finder.inBatch(earlier), order!, finder.path);
    yield rewritten(batch, found, order ?? 'day-first', finder.path);
  }
  if (doubt && !order) throw doubt;
}

function unclear(batch: EventBatch, index: number, date: WrittenDate, field: string, why: string): ConfigError {
  const { file, line } = batch.originOf(index);
  const orders: DayOrder[] = date.orderShown ? [date.orderShown] : ['day-first', 'month-first'];
  const formats = new Set(orders.map((order) => date.format(order)));
  if (date.mayStartWithYear) formats.add(date.format('year-first'));
  const settings = [...formats].map((format) => `{ field: ${JSON.stringify(field)}, format: "${format}" }`);
  return new ConfigError(`${file}:${line}: the date ${date.text} ${why}. Set input.time to ${settings.join(' or ')}.`);
}

function rewritten(batch: EventBatch, found: Found[][], order: DayOrder, field: string): EventBatch {
  const result = new EventBatch();
  result.addRejectsOf(batch);
  const out = new ByteWriter();
  const record = new Span();
  const written: { index: number; end: number }[] = [];
  found.forEach((times, index) => {
    const { file, line } = batch.originOf(index);
    const odd = times.find(({ date }) => !date.toIso(order));
    const cause = odd && `${field} is "${odd.date.text}", but this file's dates are ${order}`;
    if (cause) return result.refuse(new Reject('wrong-type', cause), file, line);
    const { bytes, end } = batch.event(index, record);
    let at = record.start;
    for (const time of times) {
      out.copy(bytes, at, time.start).utf8(time.date.toIso(order)!);
      at = time.end;
    }
    written.push({ index, end: out.copy(bytes, at, end).length });
  });
  const bytes = out.take();
  written.forEach(({ index, end }, i) => {
    const { file, line } = batch.originOf(index);
    result.add(bytes, written[i - 1]?.end ?? 0, end, file, line);
  });
  return result;
}

class DateFinder {
  private readonly field: Field;
  private readonly cursor: EventCursor;

  constructor(
    readonly path: string,
    each: string | undefined,
  ) {
    const selection = new Selection();
    this.field = selection.field(path);
    this.cursor = new EventCursor(selection, each);
  }

  inBatch(batch: EventBatch): Found[][] {
    const record = new Span();
    return Array.from({ length: batch.count }, (_, i) => this.inRecord(batch.event(i, record)));
  }

  /** NaN if the record's first time is no number. */
  firstNumber(record: Span): number {
    let first: number | undefined;
    this.eachTime(record, (field) => (first ??= field.tryNumber()));
    return first ?? NaN;
  }

  private inRecord(record: Span): Found[] {
    const found: Found[] = [];
    this.eachTime(record, (field) => {
      // Every item of an array meets a time under $root again.
      if (!field.isText() || field.start === found.at(-1)?.start) return;
      const text = field.length < 100 ? field.decode() : '';
      const date = ISO_DATE.test(text) ? undefined : WrittenDate.read(text);
      if (date) found.push({ date, start: field.start, end: field.end });
    });
    return found;
  }

  private eachTime(record: Span, visit: (field: Field) => void): void {
    try {
      for (this.cursor.open(record); this.cursor.next();) visit(this.field);
    } catch (error) {
      // The pipeline will reject it.
      asReject(error);
    }
  }
}
