import { survey } from '../pipeline/plan/settle.js';
import { offsetOf, readTask, type StoredTask, totalRejects } from '../service/operations/stored-tasks.js';
import { type Feed, partitionsOf } from './feed.js';
import { ANSWER_MS, healthOf, NO_ANSWER } from './health.js';
import { modelSummaries } from './model-summaries.js';
import type { Health, Reject, Status } from './replies.js';
import { readLatest } from './topic-reading.js';
import { within } from './within.js';

const RECENT_REJECTS = 20;
/** Rates are taken over about this long, since totals move only when a task commits. */
const RATE_MS = 5000;
const RATE_MS_MIN = 500;
const RATE_MS_MAX = 60_000;

/** The health is this worker's. The figures are those of all workers, as they have committed them. */
export class StatusReader {
  private samples: { atMs: number; updates: number; rejects: number }[] = [];

  constructor(private readonly feeds: readonly Feed[]) {}

  async read(): Promise<Status> {
    const { feeds } = this;
    const [health, figures] = await Promise.all([
      healthOf(feeds),
      within(2 * ANSWER_MS, NO_ANSWER, this.figures()).catch((error: Error) => error),
    ]);
    const known = { time: Date.now(), pipelines: feeds.map(({ config }) => config.name) };
    if (!(figures instanceof Error)) return { ...health, ...known, ...figures };
    return {
      status: 'failing',
      problems: [...health.problems, `The status cannot be read: ${figures.message}`],
      ...{ ...known, updates: null, rejected: null, rates: null, lag: null, rejects: {}, recentRejects: [] },
    };
  }

  private async figures(): Promise<Omit<Status, keyof Health | 'time' | 'pipelines'>> {
    const { feeds } = this;
    const [models, tasks, recentRejects] = await Promise.all([
      modelSummaries(feeds),
      Promise.all(feeds.map(tasksOf)).then((all) => all.flat()),
      Promise.all(feeds.map(recentRejectsOf)).then((all) => all.flat()),
    ]);
    const lag = { route: 0, resolve: 0, learn: 0 };
    for (const task of tasks) lag[task.stage] += task.lag;
    const rejects = totalRejects(tasks) as Record<string, number>;
    const rejected = Object.values(rejects).reduce((sum, count) => sum + count, 0);
    const updates = models.reduce((sum, model) => sum + model.updates, 0);
    return { updates, rejected, rates: this.rates(updates, rejected), lag, rejects, recentRejects };
  }

  private rates(updates: number, rejects: number): Status['rates'] {
    const atMs = performance.now();
    const recent = this.samples.filter((sample) => atMs - sample.atMs <= RATE_MS_MAX);
    const oldEnough = recent.findLastIndex((sample) => atMs - sample.atMs >= RATE_MS);
    this.samples = recent.slice(Math.max(0, oldEnough));
    const [earlier] = this.samples;
    if (atMs - (this.samples.at(-1)?.atMs ?? -Infinity) >= RATE_MS_MIN) this.samples.push({ atMs, updates, rejects });
    if (!earlier || atMs - earlier.atMs < RATE_MS_MIN) return null;
    // A rebuild starts the totals again.
    const rate = (growth: number): number => (1000 * Math.max(0, growth)) / (atMs - earlier.atMs);
    return { updates: rate(updates - earlier.updates), rejects: rate(rejects - earlier.rejects) };
  }
}

async function tasksOf({ config, log, store }: Feed): Promise<(StoredTask & { lag: number })[]> {
  const { ledger, sources } = await survey(config, log);
  return Promise.all(
    sources.map(async (source) => {
      const task = await readTask(config, ledger, source, store);
      const bounds = await log.bounds(source);
      return { ...task, lag: bounds.end - offsetOf(task, bounds) };
    }),
  );
}

async function recentRejectsOf(feed: Feed): Promise<Reject[]> {
  const [source] = await partitionsOf(feed, 'rejects');
  // Any reject uses up `bytesMax`, so the search ends with the first stretch that holds some.
  const latest = await readLatest(feed.log, source!, { limit: RECENT_REJECTS, bytesMax: 1 }, ({ value }) =>
    value?.toString(),
  );
  return latest.map((json) => JSON.parse(json) as Reject);
}
