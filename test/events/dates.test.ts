import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { WrittenDate } from '../../src/events/files/written-date.js';
import { parseSpelledTime } from '../../src/fields/spelled-time.js';
import { folderWith } from '../cli/scratch.js';
import { jsonLines, runCli } from '../support/cli.js';

const SPELLINGS = [
  ['dd/MM/yyyy HH:mm:ss', 'day-first'],
  ['d.M.yyyy H:mm:ss', 'day-first'],
  ['dd-MM-yyyy HH:mm:ssZZ', 'day-first'],
  ['M/d/yyyy h:mm:ss a', 'month-first'],
  ['M/d/yyyy, h:mm:ss a', 'month-first'],
  ['EEE M/d/yyyy H:mm:ss', 'month-first'],
  ['yyyy/MM/dd HH:mm:ss', 'day-first'],
  ['yyyy-M-d H:mm:ss.SSS', 'month-first'],
  ['d-MMM-yyyy HH:mm:ss', 'month-first'],
  ["MMMM d, yyyy 'at' h:mm:ss a", 'day-first'],
  ["EEE, dd MMM yyyy HH:mm:ss 'GMT'", 'month-first'],
  ['EEEE, d MMMM yyyy HH:mm:ss ZZZ', 'month-first'],
] as const;

test.each(SPELLINGS)('%s is read back, and so is the format that is suggested for it', (format, order) => {
  for (let ms = Date.UTC(1872, 0, 1); ms < Date.UTC(2030, 0, 1); ms += 20_000_003_000) {
    const text = DateTime.fromMillis(ms, { zone: format.includes('Z') ? 'UTC+2' : 'utc', locale: 'en-US' }).toFormat(
      format,
    );
    const date = WrittenDate.read(text);
    expect(parseSpelledTime(date.toIso(order), undefined), text).toBe(ms);
    expect(parseSpelledTime(text, date.format(order)), `${text} as ${date.format(order)}`).toBe(ms);
  }
});

test.each(['13/13/2016', '1.2.3', '10.0.0.1', '3 Foo 2016', '3/4/2016 13:00 PM', 'May June 2016', '2016/13/01'])(
  '%s is no date',
  (text) => expect(WrittenDate.read(text)).toBeUndefined(),
);

async function learn(rows: string[], time = 'day') {
  const config = `name: t\ninput: { time: ${time} }\nmodels: { m: { type: beta, value: won } }`;
  const cwd = folderWith({ 'c.yaml': config, 'e.csv': ['day;won', ...rows].join('\n') });
  const outcome = await runCli(['learn', 'c.yaml', 'e.csv'], { cwd });
  const records = jsonLines(outcome.stdout);
  return { ...outcome, records, days: records.map(({ time }) => new Date(time).toISOString().slice(0, 10)) };
}

test('a date far down a file tells how those above it are read', async () => {
  const { days, code } = await learn([...Array(25_000).fill('03/04/2016;1'), '04/25/2016;0', '25/04/2016;0']);
  expect([days[0], days.at(-1), days.length, code]).toEqual(['2016-03-04', '2016-04-25', 25_001, 3]);
});

test('more bad rows in one chunk than a call takes arguments are rejected like any others', async () => {
  const { days, code, stderr } = await learn(['25/04/2016;1', ...Array(131_000).fill('x')]);
  expect([days, code, stderr]).toEqual([['2016-04-25'], 3, expect.stringContaining('131,000 rejects in all.')]);
});

test('dates that could be read two ways stop the command, with the settings that settle it', async () => {
  const rows = ['03/03/2016;1', '03/04/2016;1'];
  const { stderr, code, days } = await learn(rows);
  expect([code, days[1]]).toEqual([2, undefined]);
  expect(stderr).toContain('e.csv:3: the date 03/04/2016 could have the day or the month first');
  const [dayFirst, monthFirst] = stderr.match(/\{.*?\}/g);
  expect((await learn(rows, dayFirst)).days[1]).toBe('2016-04-03');
  expect((await learn(rows, monthFirst)).days[1]).toBe('2016-03-04');
});

test('a year of two digits is not guessed at', async () => {
  const { stderr, code } = await learn(['4/25/16;1']);
  expect(code).toBe(2);
  expect(stderr).toContain('has no century. Set input.time to { field: "day", format: "M/d/yy" }');
});

test('booleans may be spelled as exports spell them, and NA is none', async () => {
  const { records, stderr } = await learn(['WAHR', 'FALSCH', 't', 'f', 'Y', 'NA'].map((won) => `3 Apr 2016;${won}`));
  expect(records.at(-1).posterior).toMatchObject({ alpha: 4, beta: 3 });
  expect(stderr).toContain('e.csv:7: m: won is "NA"');
});

test("a spreadsheet's day numbers stop the command, with the settings that settle it", async () => {
  const { stderr, code } = await learn(['45375.5;1']);
  expect([code, stderr]).toEqual([2, expect.stringContaining("e.csv:2: the time 45375.5 could be a spreadsheet's")]);
  const [asDays, asSeconds] = stderr.match(/\{.*?\}/g);
  expect((await learn(['45375.5;1'], asDays)).records).toMatchObject([{ time: Date.UTC(2024, 2, 24, 12) }]);
  expect((await learn(['45375.5;1'], asSeconds)).records).toMatchObject([{ time: 45_375_500 }]);
});
