import { stampId } from '../pipeline/plan/plan.js';
import type { ShardProgress } from '../pipeline/stages/shard-stage.js';
import type { Feed } from './feed.js';
import { ANSWER_MS, NO_ANSWER, problemsOf } from './health.js';
import type { Metrics } from './metrics.js';
import { within } from './within.js';

/** It is called for a scrape, so the gauges cost nothing between them. */
export async function setGauges(feeds: readonly Feed[], metrics: Metrics): Promise<void> {
  const readings = await Promise.all(feeds.map((feed) => Promise.all([problemsOf(feed), lagsOf(feed)])));
  const { healthy, tasks, lag, keys, cacheBytes, cacheLimitBytes } = metrics;
  for (const gauge of [tasks, lag, keys]) gauge.reset();
  feeds.forEach(({ config, vitals }, i) => {
    const pipeline = config.name;
    const [problems, lags] = readings[i]!;
    healthy.set({ pipeline }, Number(problems.length === 0));
    cacheLimitBytes.set({ pipeline }, config.cacheMb * 2 ** 20);
    cacheBytes.set({ pipeline }, 0);
    for (const { stage, records } of lags) lag.inc({ pipeline, stage }, records);
    for (const watched of vitals.tasks.values()) {
      const { stage, task } = watched;
      tasks.inc({ pipeline, stage, state: vitals.trouble(watched)?.state ?? 'running' });
      cacheBytes.inc({ pipeline }, task?.state.cachedBytes ?? 0);
      if (!task || stage !== 'learn') continue;
      for (const held of Object.values((task.stage.progress() as ShardProgress).models))
        keys.inc({ pipeline, model: held.name }, task.state.table(stampId(held)).size.keys);
    }
  });
}

/** None while Kafka is away. */
function lagsOf({ vitals, log }: Feed): Promise<{ stage: string; records: number }[]> {
  const lags = [...vitals.tasks].map(async ([source, { stage, offset }]) => {
    const { end } = await log.bounds(source);
    return { stage, records: Math.max(0, end - (offset ?? end)) };
  });
  return within(ANSWER_MS, NO_ANSWER, Promise.all(lags)).catch(() => []);
}
