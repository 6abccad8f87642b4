import { availableParallelism } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import {
  concatMap,
  defer,
  firstValueFrom,
  fromEvent,
  ignoreElements,
  merge,
  mergeMap,
  type Observable,
  repeat,
} from 'rxjs';
import type { Config } from '../config/schema.js';
import { Membership } from '../kafka/group/membership.js';
import type { Plan } from '../pipeline/plan/plan.js';
import { watchPlan } from '../pipeline/plan/watch.js';
import type { Logger } from '../pipeline/ports/logger.js';
import { partitionName } from '../pipeline/ports/log.js';
import { waitOutOutages } from '../pipeline/ports/runtime.js';
import type { Monitor } from '../pipeline/runner/monitor.js';
import { Worker } from '../pipeline/runner/worker.js';
import { RouteThread } from './route-thread.js';
import { liveRuntime, type Services } from './services.js';

const REDIS_CHECK_MS = 5000;
/** How long a stopping worker tries to commit. What it leaves undone, the next owner does again. */
const STOP_MS = 8000;
const LEAVE_MS = 1500;

/** Hears what a worker does, to report on it. */
export interface Onlooker extends Pick<Plan, 'onAssessed'> {
  monitor?: Monitor;
  /** Told each time that the group has shared out the tasks. */
  onJoined?: () => void;
}

/** Runs one worker in the pipeline's group until the signal, and then commits and leaves. It throws on a Halt. */
export async function serve(
  config: Config,
  services: Services,
  logger: Logger,
  signal: AbortSignal,
  onlooker: Onlooker = {},
): Promise<void> {
  const runtime = liveRuntime(services, logger);
  const checkRedis = defer(() => services.store.checkServers()).pipe(waitOutOutages(runtime));
  let member: GroupWorker | undefined;

  const follow = (plan: Plan): Observable<unknown> | Promise<unknown> => {
    if (member) return member.replan(plan);
    member = new GroupWorker(plan, services, logger, onlooker);
    return merge(member.run(), checkRedis.pipe(repeat({ delay: REDIS_CHECK_MS })));
  };
  const work = checkRedis.pipe(
    concatMap(() => watchPlan(config, runtime)),
    mergeMap((plan) => follow({ ...plan, onAssessed: onlooker.onAssessed })),
    ignoreElements(),
  );

  try {
    if (!signal.aborted) await firstValueFrom(merge(work, fromEvent(signal, 'abort')));
    logger.info({}, 'Stopping');
    await atMost(STOP_MS, member?.finish());
  } finally {
    await atMost(LEAVE_MS, member?.leave());
  }
}

function atMost(ms: number, pending: Promise<unknown> | undefined): Promise<unknown> {
  return Promise.race([pending, setTimeout(ms, undefined, { ref: false })]);
}

/** A worker whose tasks come from the consumer group. */
class GroupWorker {
  private readonly worker: Worker;
  private readonly membership: Membership;
  private readonly routeThread: RouteThread | undefined;
  private readonly committed = new Map<string, number>();
  private readonly leaving = new AbortController();

  constructor(
    private plan: Plan,
    services: Services,
    logger: Logger,
    { monitor, onJoined }: Onlooker,
  ) {
    const { name, kafka } = plan.config;
    this.routeThread = availableParallelism() > 1 ? new RouteThread(logger) : undefined;
    this.worker = new Worker(plan, { ...liveRuntime(services, logger), monitor, routeAside: this.routeThread?.route });
    this.membership = new Membership(services.log.cluster, {
      groupId: name,
      sessionMs: Math.round(1000 * kafka.sessionSeconds),
      logger,
      known: () => this.plan.sources,
      assign: (tasks) => this.worker.assign(tasks).then(onJoined),
      committedOffset: (partition) => this.committed.get(partitionName(partition)),
    });
    this.worker.milestones$.subscribe({
      next: ({ type, source, offset }) => type === 'committed' && this.committed.set(partitionName(source), offset),
      error: () => undefined, // `run` reports it.
    });
    logger.info({ models: plan.models.map((model) => model.name), shards: plan.shards }, `Joining the group ${name}`);
  }

  /** Fails when a task or the membership halts. */
  run(): Observable<unknown> {
    return merge(this.worker.milestones$, this.membership.run(this.leaving.signal));
  }

  replan(plan: Plan): Promise<unknown> {
    return this.worker.replan((this.plan = plan));
  }

  /** Takes no more tasks, and commits those it has. */
  finish(): Promise<unknown> {
    this.leaving.abort();
    return this.worker.assign([]);
  }

  leave(): Promise<void> {
    this.leaving.abort();
    this.worker.abort();
    this.routeThread?.close();
    return this.membership.leave();
  }
}
