import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { CliProcess, jsonLines, runCli } from '../support/cli.js';
import type { Prediction } from '../support/pipeline.js';
import { asLines, folderWith, ON_TERMINAL } from './scratch.js';

const BASEBALL = ['examples/baseball/credence.yaml', 'examples/baseball/plate-appearances.jsonl.gz'];

const config = `
name: shop
input: { time: ts }
models:
  spend: { type: gaussian, key: shop, value: amount, where: { bought: true } }
  buy: { type: beta, key: shop, label: name, value: bought }
  kind: { type: dirichlet, value: shop }
`;
const sales = [
  { ts: 1, shop: 'b', bought: true, amount: 1.5 },
  { ts: 2, shop: '007', bought: false },
  { ts: 3, shop: 'b', bought: true, amount: 2.5 },
];
const manySales = asLines(Array.from({ length: 30_000 }, (_, ts) => ({ ...sales[0], ts })));

const shop = (files: Record<string, string | Buffer> = {}) =>
  folderWith({ 'shop.yaml': config, 'sales.jsonl': asLines(sales), ...files });
const run = (line: string, files?: Record<string, string | Buffer>, options = {}) =>
  runCli(line.split(' '), { cwd: shop(files), ...options });
const names = (stdout: string) => jsonLines<Prediction>(stdout).map(({ model, key, seq }) => `${model}/${key} ${seq}`);

describe('learn', () => {
  test('prints every update in the order of the events, or with --final the snapshots by model and key', async () => {
    const { code, stdout, stderr } = await run('learn shop.yaml sales.jsonl');
    expect([code, stderr]).toEqual([0, '']);
    expect(names(stdout).join()).toBe('spend/b 1,buy/b 1,kind/all 1,buy/007 1,kind/all 2,spend/b 2,buy/b 2,kind/all 3');
    const final = await run('learn shop.yaml sales.jsonl --final');
    expect(names(final.stdout)).toEqual(['buy/007 1', 'buy/b 2', 'kind/all 3', 'spend/b 2']);
    expect(jsonLines(final.stdout).at(-1)).toMatchObject({ time: 3000, stats: { mean: 2, variance: 0.5 } });
  });

  test('gives the same for files of several formats, merged by time', async () => {
    const files = { packed: gzipSync('TS;Shop;Name;Bought;Amount\n1;b;;TRUE;1,5\n3;b;;yes;2,5\n') };
    const merged = await run('learn shop.yaml - packed', files, { input: JSON.stringify([sales[1]]) });
    expect(merged).toEqual(await run('learn shop.yaml sales.jsonl'));
  });

  test("finds Altuve's real 216 hits in 640 at-bats", async () => {
    const { stdout } = await runCli(['learn', ...BASEBALL, '--final']);
    expect(jsonLines<Prediction>(stdout).find(({ key }) => key === 'altuj001')).toMatchObject({
      label: 'Jose Altuve',
      n: 640,
      mle: 216 / 640,
    });
  });

  test('names each reject by file and line, and the other models carry on', async () => {
    const bad = `${manySales}\n{"ts":\n${asLines([{ ...sales[0], amount: 'ten' }])}`;
    const { code, stdout, stderr } = await run('learn shop.yaml bad --final', { bad });
    expect(code).toBe(3);
    expect(stderr).toMatch(/^bad:30002: .*\(unreadable\)\nbad:30003: spend: amount is "ten".*\n2 rejects in all.\n$/);
    expect(names(stdout)).toEqual(['buy/b 30001', 'kind/all 30001', 'spend/b 30000']);
  });

  test('sums up a flood of rejects, and points out a model that learned nothing', async () => {
    const { stderr } = await run('learn shop.yaml bad --final', { bad: manySales.replaceAll('amount', 'sum') });
    expect(stderr.split('\n').slice(100)).toEqual([
      expect.stringMatching(/^29,900 more, such as bad:101: spend: amount is missing/),
      '30,000 rejects in all.',
      expect.stringMatching(/^spend learned nothing from 30,000 events/),
      '',
    ]);
  });

  test('points out, once, values that only look the same', async () => {
    const typed = asLines(['b', 'B', 'b '].map((shop, i) => ({ ...sales[0], shop, bought: i ? 'TRUE' : 'true' })));
    const { code, stderr } = await run('learn shop.yaml typed', { typed });
    expect([code, stderr]).toEqual([0, expect.stringMatching(/^typed:2: shop is "B" here and "b" earlier.*\n$/)]);
  });

  test('prints no snapshot from a gzip file that is cut off', async () => {
    const outcome = await run('learn shop.yaml cut.gz --final', { 'cut.gz': gzipSync(manySales).subarray(0, -900) });
    expect(outcome).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(/^cut.gz: .*cut off.*\n$/) });
  });

  test('answers a pipe that stays open, and ends quietly when its reader has gone', async () => {
    const child = new CliProcess(['learn', 'shop.yaml', '-'], { cwd: shop() });
    child.process.stdin.write(asLines(sales));
    await child.until('the updates are out', () => child.stdout.includes('"seq":3'));
    child.process.stdout.destroy();
    child.process.stdin.write(asLines(sales));
    expect(await child.exited).toMatchObject({ code: 0, stderr: '' });
  });

  test('streams more than its heap could hold', async () => {
    const input = asLines([{ ...sales[0], padding: 'x'.repeat(4000) }]).repeat(25_000);
    const { stdout } = await run('learn shop.yaml - --final', {}, { input, nodeArgs: ['--max-old-space-size=64'] });
    expect(names(stdout)).toContain('buy/b 25000');
  });

  test("shows tables on a terminal, in which users' text stays text", async () => {
    const odd = asLines([...sales, { ts: 4, shop: 'x\u001b[2J', name: 'a\nb', bought: true, amount: '\u009b' }]);
    const { stdout, stderr } = await run('learn shop.yaml odd --final', { odd }, { nodeArgs: ON_TERMINAL });
    expect(stdout).toMatch(/^b +2 +1\.000 +0\.750 +0\.292 to 0\.992$/m);
    expect(stdout).toMatch(/^x\\u001b\[2J +a\\u000ab +1 /m);
    expect(stdout).not.toContain('\u001b[2J');
    expect(stderr).toContain('amount is "\\u009b"');
  });
});

test.each([
  ['learn shop.yaml sales.jsonl absent.csv', /^absent.csv: no such file/],
  ['learn shop.yaml .', /is a folder/],
  ['learn shop.yaml - -', /only once/],
  ['learn shop.yaml', /missing required argument/],
  ['check sales.jsonl', /^sales.jsonl:\d/],
  ['get shop.yaml sell --sort -mean', /no model sell\. Use one of: spend, buy, kind/],
  ['get shop.yaml buy --limit ten', /whole number/],
  ['run shop.yaml --threads 2', /^shop.yaml: input.topic is missing[^\n]*\n$/],
  ['send shop.yaml sales.jsonl', /input.topic is missing/],
  ['send shop.yaml sales.jsonl --topic shop.ledger', /only the worker/],
])('`%s` is wrong usage', async (line, message) => {
  expect(await run(line)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('check accounts for every event of a sample', async () => {
  expect(await run('check shop.yaml')).toMatchObject({ code: 0, stderr: 'shop.yaml is valid.\n' });
  const sample = `${asLines([{ ...sales[0], amount: 'ten' }, ...sales])}oops\n`;
  const { code, stdout, stderr } = await run('check shop.yaml sample', { sample });
  const [spend, buy] = jsonLines<{ sample: object }>(stdout);
  expect([code, stderr]).toEqual([3, expect.stringContaining('sample:1: spend: amount is "ten"')]);
  expect(spend!.sample).toMatchObject({
    ...{ events: 5, taken: 2, keys: 1, skipped: 1, rejected: { 'wrong-type': 1, unreadable: 1 } },
    examples: [{ line: 2, key: 'b', values: { amount: '1.5' } }, { line: 4 }],
  });
  expect(buy!.sample).toMatchObject({ taken: 4, keys: 2, skipped: 0, neverSeen: ['name'] });
});
