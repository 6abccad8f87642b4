// Where the routing thread starts.
import { asBuffer } from '../bytes/writer.js';
import { withBytes } from '../pipeline/ports/log.js';
import { type RoutedSlice, RouteHelper, type RouteJob } from '../pipeline/stages/route-helper.js';
import { openRegistry } from '../registry/client.js';

const helper = new RouteHelper((config) => openRegistry(config, process.env));

/** With no job, it only shows that the thread is up. */
export default function route(job: RouteJob | undefined): Promise<RoutedSlice[] | undefined> | undefined {
  if (!job) return undefined;
  const runs = job.batch.runs.map((run) => withBytes(run, asBuffer(run.bytes)));
  return helper.route({ ...job, batch: { ...job.batch, runs } });
}
