import { ConfigError } from '../../config/errors.js';
import { rejoin, takeHead } from './head.js';

const HEAD_BYTES = 64 * 1024;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const ARRAY_OF_OBJECTS = /^\[\s*([{\]]|$)/;
const INDENTED_OBJECT = /^\{ *[\r\n]\s*"/;

export type Format = 'json-lines' | 'json-values' | 'table';

interface Recognised {
  format: Format;
  /** The last byte of every line. */
  lineBreak: number;
  /** The whole file, less any byte order mark. */
  chunks: AsyncIterable<Buffer>;
}

/** Tells a file's format from its name and its start. It waits for one line only, since a pipe may be slow. */
export async function recognise(chunks: AsyncIterable<Buffer>, file: string): Promise<Recognised> {
  const { head, rest } = await takeHead(chunks, (read) => {
    const bytes = Buffer.concat(read);
    // A bracket on a line of its own does not tell.
    return (
      bytes.length >= HEAD_BYTES ||
      bytes
        .toString()
        .replace(/^[\s[{]+/, '')
        .includes('\n')
    );
  });
  const marked = Buffer.concat(head);
  const bytes = marked.subarray(BYTE_ORDER_MARK.equals(marked.subarray(0, 3)) ? 3 : 0);
  const start = bytes.toString('utf8', 0, HEAD_BYTES).trimStart();
  const format = formatOf(start, file.toLowerCase().replace(/\.gz$/, ''));
  if (/^.{0,100}\0/.test(start)) {
    throw new ConfigError(
      `${file}: this is not UTF-8 text. It may be UTF-16, a workbook, or packed with something other than gzip. Save it as JSON or CSV, in UTF-8.`,
    );
  }
  const lineBreak = !bytes.includes(LINE_FEED) && bytes.includes(RETURN) ? RETURN : LINE_FEED;
  return { format, lineBreak, chunks: rejoin([bytes], rest) };
}

function formatOf(start: string, name: string): Format {
  if (ARRAY_OF_OBJECTS.test(start) || INDENTED_OBJECT.test(start)) return 'json-values';
  if (/^\{\s*"/.test(start)) return 'json-lines';
  // What is left is a table, or JSON that starts badly.
  if (/\.[ct]sv$/.test(name)) return 'table';
  if (/\.(jsonl|ndjson)$/.test(name) || /^\{/m.test(start)) return 'json-lines';
  return name.endsWith('.json') ? 'json-values' : 'table';
}
