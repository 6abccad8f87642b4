import type { Config } from '../config/schema.js';
import { topicsOf } from '../config/topics.js';
import { LocalPipeline } from '../memory/local-pipeline.js';
import { RetainingLog } from '../memory/retaining-log.js';
import type { Feed } from './feed.js';
import type { Metrics } from './metrics.js';
import { Vitals } from './vitals.js';

/** Histories and alerts reach back this far. */
const RETAINED_BYTES = 64 * 1024 * 1024;

/** A pipeline in memory, and the feed that serves what it learns. */
export interface LocalFeed extends Feed {
  readonly pipeline: LocalPipeline;
}

export async function localFeed(config: Config, metrics: Metrics, credit?: string): Promise<LocalFeed> {
  const { predictions, rejects } = topicsOf({ ...config, output: { compression: 'none' } });
  const log = new RetainingLog([predictions, rejects], RETAINED_BYTES);
  const vitals = new Vitals(config, metrics, false);
  const pipeline = await LocalPipeline.start(config, { log, monitor: vitals, onAssessed: vitals.onAssessed });
  return { config: pipeline.plan.config, log, liveLog: log, store: pipeline.store, vitals, credit, pipeline };
}
