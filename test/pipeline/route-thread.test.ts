// These use the built code, since a thread cannot load TypeScript.
import { expect, onTestFinished, test } from 'vitest';
import { configSchema } from '../../dist/config/schema.js';
import { MemoryLog } from '../../dist/memory/log.js';
import { createTopics, settlePlan } from '../../dist/pipeline/plan/settle.js';
import { positionAt } from '../../dist/pipeline/ports/log.js';
import { HelpedRouteStage } from '../../dist/pipeline/stages/helped-route.js';
import { RouteStage } from '../../dist/pipeline/stages/route.js';
import { RouteThread } from '../../dist/service/route-thread.js';
import { until } from '../support/wait.js';
import { recordsOf } from './contents.js';

const MODELS = {
  rate: { type: 'beta', key: 'user', value: { expr: 'ms > 50' } },
  delay: { type: 'gaussian', key: 'user', value: 'ms' },
  trial: {
    type: 'experiment',
    unit: 'user',
    exposure: { arm: 'arm' },
    control: 'A',
    metrics: { slow: { type: 'beta', where: { ms: 99 }, window: '1h' } },
  },
};

/** Every hundredth is rejected by two models. */
const events = (first: number, count = 6000) =>
  Array.from({ length: count }, (_, i) => {
    const n = first + i;
    return { user: `é${n % 700}`, arm: 'AB'[n % 2], ms: n % 100 || 'none', ts: 1.7e12 + n };
  });

/** The same task twice: by itself, and with a thread. `offer` may change each job on its way there. */
async function twins({ input = {}, models = MODELS as object, offer = (job) => job } = {}) {
  const config = configSchema.parse({ name: 't', input: { topic: 'in', time: 'ts', ...input }, shards: 2, models });
  const log = new MemoryLog();
  await log.createTopic('in', 1);
  await createTopics(config, log);
  const plan = await settlePlan(config, log);
  const [source] = plan.sources;
  const start = positionAt(source.topicId, 0);
  const seen = { helped: 0, declined: 0, notes: [] as string[] };
  const thread = new RouteThread({ info: (_, message) => seen.notes.push(message), warn: () => undefined });
  onTestFinished(() => thread.close());
  const routeAside = async (job) => {
    const slices = await thread.route(offer(job));
    seen[slices ? 'helped' : 'declined']++;
    return slices;
  };
  const stages = [
    new RouteStage(plan, source, undefined, start, undefined),
    new HelpedRouteStage(plan, source, undefined, start, { routeAside, uniqueId: () => 'only' }),
  ];

  async function routeBoth(values: unknown[]) {
    const from = stages[0].nextFetch().from;
    const runs = [{ ...recordsOf(values), baseOffset: from.offset, baseTimeMs: 1.8e12, appendTime: true }];
    const batch = { from, runs, next: { ...from, offset: from.offset + values.length } };
    const [alone, helped] = await Promise.all(
      stages.map(async (stage) => {
        await stage.prepare(batch);
        return Array.from(stage.step(batch), (outputs) => ({
          outputs: outputs.map(({ to, records }) => [to, records.count, records.bytes.toString('latin1')]),
          progress: JSON.stringify(stage.progress()),
        }));
      }),
    );
    expect(helped).toEqual(alone);
    return alone;
  }
  return { seen, routeBoth };
}

test('a backlog routed on the thread gives the same outputs and progress, and small batches stay with the task', async () => {
  const { seen, routeBoth } = await twins();
  let sent = 0;
  await until('the thread is up', () => routeBoth(events((sent += 6000))).then(() => seen.helped > 0));
  const { helped, declined } = seen;
  await routeBoth(events((sent += 6000), 10));
  const slices = await routeBoth(events(sent + 6000, 30_000));
  expect(seen).toEqual({ helped: helped + 1, declined: declined + 1, notes: [] });
  expect(slices.length).toBeGreaterThan(1);
  expect(JSON.parse(slices.at(-1).progress).rejects['wrong-type']).toBeGreaterThan(600);
});

test('a task whose batch gives too much to hold at once is left to itself', async () => {
  const models = { rate: { type: 'beta', key: '$root.user', value: 'won' } };
  const { seen, routeBoth } = await twins({ input: { each: 'plays', time: '$root.ts' }, models });
  const games = (user: string) => Array(20).fill({ user, ts: 1.7e12, plays: Array(1000).fill({ won: true }) });
  await until('the thread is up', () => routeBoth(games('a')).then(() => seen.helped > 0));
  const { helped, declined } = seen;
  await routeBoth(games('a'.repeat(1000)));
  await routeBoth(games('a'));
  expect(seen).toEqual({ helped, declined: declined + 2, notes: [] });
});

test('where the thread cannot do the job, as with a model that only this one knows, the task does it', async () => {
  const offer = (job) => {
    const task = structuredClone(job.task);
    task.plan.models[0].settings.type = 'own';
    return { ...job, task };
  };
  const { seen, routeBoth } = await twins({ offer });
  await until('the thread has failed', () => routeBoth(events(0)).then(() => seen.notes.length > 0));
  await routeBoth(events(0));
  expect(seen.helped).toBe(0);
  expect(seen.notes).toEqual([expect.stringContaining('Routing without a second thread: the type own is registered')]);
});
