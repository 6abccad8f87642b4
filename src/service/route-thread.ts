import type { Piscina } from 'piscina';
import { asBuffer } from '../bytes/writer.js';
import { type Batch, bytesIn, showsBacklog, withBytes } from '../pipeline/ports/log.js';
import type { Logger } from '../pipeline/ports/logger.js';
import type { RouteAside, RoutedSlice, RouteJob } from '../pipeline/stages/route-helper.js';

/** Room for a full fetch. */
const SHARED_BYTES_MIN = 1280 * 1024;
/** With this many waiting for the thread, it has more to do than the worker's own. */
const JOBS_MAX = 4;
const IDLE_MS = 60_000;

/** A second thread that routes while there is a backlog. It starts with the first large batch, and ends when idle. */
export class RouteThread {
  private pool: Piscina<RouteJob | undefined, RoutedSlice[] | undefined> | undefined;
  private state: 'down' | 'starting' | 'up' | 'closed' = 'down';
  private jobs = 0;
  /** Both threads see these, so a batch is copied once and leaves nothing to collect. */
  private spare: SharedArrayBuffer[] = [];
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly logger: Logger) {}

  readonly route: RouteAside = async (job) => {
    // A small batch is routed sooner than it could be handed over.
    if (!showsBacklog(job.batch)) return undefined;
    if (this.state === 'down') this.start().catch((error: Error) => this.giveUp(error));
    if (this.state !== 'up' || this.jobs === JOBS_MAX) return undefined;

    const bytes = bytesIn(job.batch);
    const spare = this.spare.pop();
    const shared =
      spare && spare.byteLength >= bytes ? spare : new SharedArrayBuffer(Math.max(bytes, SHARED_BYTES_MIN));
    this.jobs++;
    this.idleTimer?.refresh();
    try {
      const slices = await this.pool!.run({ ...job, batch: copiedInto(shared, job.batch) });
      this.spare.push(shared);
      return slices?.map(withBuffers);
    } catch (error) {
      return this.giveUp(error as Error);
    } finally {
      this.jobs--;
    }
  };

  /** From now on, tasks route their batches themselves. */
  close(): void {
    this.end('closed');
  }

  private async start(): Promise<void> {
    this.state = 'starting';
    const { Piscina } = await import('piscina');
    if (this.state !== 'starting') return;
    this.pool = new Piscina({
      filename: new URL('./route-thread-entry.js', import.meta.url).href,
      minThreads: 1,
      maxThreads: 1,
      concurrentTasksPerWorker: JOBS_MAX,
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
      // Its event loop must turn between jobs, or it would not notice that the schema registry has hung up.
      atomics: 'disabled',
    });
    this.pool.on('error', (error: Error) => this.giveUp(error));
    await this.pool.run(undefined);
    if (this.state !== 'starting') return;
    this.state = 'up';
    this.idleTimer = setTimeout(() => (this.jobs > 0 ? this.idleTimer?.refresh() : this.end('down')), IDLE_MS).unref();
  }

  private giveUp(error: Error): undefined {
    if (this.state !== 'closed') this.logger.info({}, `Routing without a second thread: ${error.message}`);
    this.close();
  }

  private end(state: 'down' | 'closed'): void {
    this.state = state;
    clearTimeout(this.idleTimer);
    void this.pool?.destroy();
    this.pool = undefined;
    this.spare = [];
  }
}

function copiedInto(shared: SharedArrayBuffer, batch: Batch): Batch {
  const whole = Buffer.from(shared);
  let at = 0;
  const runs = batch.runs.map((run) => withBytes(run, whole.subarray(at, (at += run.bytes.copy(whole, at)))));
  return { ...batch, runs };
}

function withBuffers({ outputs, progress }: RoutedSlice): RoutedSlice {
  const restored = outputs.map(({ to, records }) => ({ to, records: { ...records, bytes: asBuffer(records.bytes) } }));
  return { outputs: restored, progress };
}
