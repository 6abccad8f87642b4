// Where the routing thread starts.
import { type Batch } from '../pipeline/ports/log.js';
import { RouteHelper, type RoutedSlice, type RouteJob } from '../pipeline/stages/route-helper.js';
import { openRegistry } from '../registry/client.js';
import { asBuffer } from '../bytes/writer.js';

const helper = new RouteHelper((config) => openRegistry(config, process.env));

/** With no job, it only shows that the thread is up. */
export default function route(job: RouteJob | undefined): Promise<RoutedSlice[] | undefined> | undefined {
  if (!job) return undefined;
  const batch: Batch = { ...job.batch, runs: job.batch.runs.map((run) => ({ ...run, bytes: asBuffer(run.bytes) })) };
  return helper.route({ ...job, batch });
}
