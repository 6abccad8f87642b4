import { randomUUID } from 'node:crypto';
import { asyncScheduler, BehaviorSubject, filter, firstValueFrom, scan } from 'rxjs';
import { Span } from '../bytes/span.js';
import type { Config } from '../config/schema.js';
import { shardedTopics } from '../config/topics.js';
import type { EventBatch } from '../events/files/batch.js';
import type { Plan } from '../pipeline/plan/plan.js';
import { createTopics, settlePlan } from '../pipeline/plan/settle.js';
import type { Run } from '../pipeline/ports/log.js';
import { silentLogger } from '../pipeline/ports/logger.js';
import { RecordCursor, RecordWriter } from '../pipeline/ports/records.js';
import type { Runtime } from '../pipeline/ports/runtime.js';
import { fittedModels, nextRefit, Refitter } from '../pipeline/refit.js';
import { Worker } from '../pipeline/runner/worker.js';
import { SnapshotReader } from '../pipeline/snapshots.js';
import type { RejectRecord } from '../pipeline/stages/rejects.js';
import { studyHere } from '../pipeline/studies/job.js';
import { LocalStudies } from './local-studies.js';
import { LocalTicks } from './local-ticks.js';
import { MemoryLog } from './log.js';
import { MemoryStore } from './store.js';

/** The predictions for this many events are held at once. */
const SLICE_EVENTS = 1024;

/** With `publishes` off it makes no predictions, which is quicker where only snapshots are wanted. */
export type LocalOptions = Partial<Pick<Plan, 'publishes' | 'onObserved' | 'onAssessed' | 'onResolved'>> & {
  /** An empty log to run on, for a caller that reads it too. */
  log?: MemoryLog;
  monitor?: Runtime['monitor'];
};

/** The worker itself, on one partition and one shard in memory. It keeps the state, and no event once it is learned. */
export class LocalPipeline {
  readonly store = new MemoryStore();
  private readonly records = new RecordWriter();
  private readonly worker: Worker;
  private readonly refitters: Refitter[];
  private readonly studies: LocalStudies;
  private readonly ticks: LocalTicks;
  readonly plan: Plan;
  private recordsRead = 0;
  private stopped: Promise<void> | undefined;
  /** Refits come after set numbers of records and are waited for, so that two runs print the same. */
  private refitAt: number;
  /** By topic, the offset up to which everything is published. */
  private readonly published$ = new BehaviorSubject(new Map<string, number>());

  static async start(
    given: Config,
    { log = new MemoryLog(), monitor, ...options }: LocalOptions = {},
  ): Promise<LocalPipeline> {
    const input = `${given.name}.events`;
    const config: Config = {
      ...given,
      input: { ...given.input, topic: [input] },
      output: { compression: 'none' },
      shards: 1,
    };
    await log.createTopic(input, 1);
    await createTopics(config, log);
    const pipeline = new LocalPipeline(
      { ...(await settlePlan(config, log)), startedAtMs: Date.now(), ...options },
      log,
      monitor,
    );
    await pipeline.worker.assign(pipeline.plan.sources);
    return pipeline;
  }

  private constructor(
    plan: Plan,
    private readonly log: MemoryLog,
    monitor: Runtime['monitor'],
  ) {
    const runtime: Runtime = {
      log,
      store: this.store,
      scheduler: asyncScheduler,
      logger: silentLogger,
      uniqueId: randomUUID,
      monitor,
      // A file waits for its studies, so another thread would gain nothing.
      runStudy: studyHere,
    };
    const logger = { ...silentLogger, warn: (_: object, message: string): void => process.emitWarning(message) };
    this.studies = new LocalStudies(plan, { ...runtime, logger }, () => this.drain(plan.topics.observations));
    this.ticks = new LocalTicks(log);
    this.plan = {
      ...plan,
      onLearning: (shard, studied) => this.studies.follow(shard, studied),
      onRouting: (times) => this.ticks.follow(times),
    };
    this.worker = new Worker(this.plan, runtime);
    this.refitters = fittedModels(plan).map((planned) => new Refitter(plan, planned, { log, store: this.store }));
    this.refitAt = this.refitters.length > 0 ? 1 : Infinity;
    this.worker.milestones$
      .pipe(
        filter(({ type }) => type === 'published'),
        scan((offsets, { source, offset }) => offsets.set(source.topic, offset), new Map<string, number>()),
      )
      .subscribe(this.published$);
  }

  /**
   * Hands the predictions over in the order of the events, some at a time, and adds to the batch's rejects.
   * Call it again only when it has settled.
   */
  async learn(batch: EventBatch, onPredictions?: (predictions: Run[]) => Promise<void>): Promise<void> {
    const { log, records } = this;
    const { inputs, predictions, rejects } = this.plan.topics;
    const input = { topic: inputs[0]!, partition: 0 };
    const { end: firstOffset } = await log.bounds(input);
    const event = new Span();
    for (let next = 0; next < batch.count;) {
      const sliceEvents = Math.min(
        SLICE_EVENTS,
        Math.min(this.refitAt, this.studies.at, this.ticks.at) - this.recordsRead,
      );
      while (next < batch.count && records.count < sliceEvents) records.add(null, batch.event(next++, event));
      this.recordsRead += records.count;
      await log.append(input, records.take());
      await this.drain(input.topic);
      if (this.recordsRead >= this.ticks.at) await this.ticks.send(this.recordsRead);
      await this.drainShards();
      if (this.recordsRead === this.studies.at) await this.studies.studyDue();
      if (this.recordsRead === this.refitAt) await this.refit('sample');

      for (const cursor = new RecordCursor(log.expire({ topic: rejects, partition: 0 })); cursor.next();) {
        const reject = JSON.parse(String(cursor.value)) as RejectRecord;
        // Past resolve, an observation no longer knows which record it came from.
        batch.reject(reject.topic === input.topic ? reject.offset - firstOffset : next - 1, reject, reject.model);
      }
      const published = log.expire({ topic: predictions, partition: 0 });
      await onPredictions?.(published);
    }
  }

  /** Brings stream time up to the last event, and hands over what that gives rise to. `stop` does it too. */
  async tick(onPredictions?: (predictions: Run[]) => Promise<void>): Promise<void> {
    if (this.ticks.at === Infinity) return;
    await this.ticks.send(this.recordsRead);
    await this.drainShards();
    const published = this.log.expire({ topic: this.plan.topics.predictions, partition: 0 });
    await onPredictions?.(published);
  }

  /** Snapshots as of the last commit, which comes within two seconds of an event, and at `stop`. */
  snapshots(model: string, atMs?: number): Promise<SnapshotReader> {
    return SnapshotReader.open(this.store, this.plan.config, model, atMs);
  }

  /** Runs the last studies, and fits the priors to all keys. Where snapshots are wanted, call it before `stop`. */
  async conclude(): Promise<void> {
    await this.studies.studyAll();
    await this.refit('all');
  }

  stop(): Promise<void> {
    return (this.stopped ??= this.tick().finally(() => this.worker.assign([])));
  }

  private async refit(keys: 'sample' | 'all'): Promise<void> {
    if (this.refitters.length === 0) return;
    // A new plan makes the tasks commit.
    await this.worker.replan({ ...this.plan });
    let mostKeys = 0;
    for (const refitter of this.refitters) {
      const standing = await refitter.standing();
      mostKeys = Math.max(mostKeys, standing.keys);
      // A fit of all keys must outrank one of a sample from the same moment.
      await refitter.refit(standing.updates + (keys === 'all' ? 1 : 0), keys);
    }
    await this.drain(this.plan.topics.observations);
    this.refitAt = nextRefit(this.recordsRead, mostKeys);
  }

  private async drainShards(): Promise<void> {
    for (const topic of shardedTopics(this.plan.topics)) await this.drain(topic);
  }

  private async drain(topic: string): Promise<void> {
    const { end } = await this.log.bounds({ topic, partition: 0 });
    await firstValueFrom(this.published$.pipe(filter((offsets) => (offsets.get(topic) ?? 0) >= end)));
    this.log.expire({ topic, partition: 0 }, end);
  }
}
