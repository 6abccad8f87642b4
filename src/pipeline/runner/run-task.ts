import {
  BehaviorSubject,
  catchError,
  concat,
  concatMap,
  defer,
  EMPTY,
  filter,
  finalize,
  first,
  ignoreElements,
  map,
  merge,
  NEVER,
  type Observable,
  of,
  race,
  repeat,
  retry,
  switchMap,
  takeUntil,
  takeWhile,
  tap,
  throwError,
  timer,
} from 'rxjs';
import type { Plan } from '../plan/plan.js';
import { Fenced, Outage } from '../ports/errors.js';
import { type Batch, showsBacklog, type Source } from '../ports/log.js';
import { backOff, type Runtime, waitOutOutages } from '../ports/runtime.js';
import { stageOf, taskName } from '../stages/tasks.js';
import { keepStudied } from './keep-studied.js';
import { keepTicking } from './keep-ticking.js';
import { Task } from './task.js';

const COMMIT_MS = 100;
/** Under a backlog no one is served by fresh state, and a page that changes again and again is stored once. */
const BACKLOG_COMMIT_MS = 1000;
const COMMIT_MS_MAX = 2000;
/** Commits come less often as they grow, so that a task sends Redis about this much. */
const COMMIT_BYTES_PER_MS = 2048;
/** Past this much uncommitted state, a task reads no further batch until it has been taken for a commit. */
const COMMIT_BYTES_MAX = 8 * 1024 * 1024;
/** A file's ids and units are read by no one else, and the store is in memory too, so they stay cached up to this. */
const UNSHARED_BYTES_MAX = 256 * 1024 * 1024;
const IDLE_CHECK_MS = 2000;

/** Everything before `offset` has been published or, beyond that, committed. */
export interface Milestone {
  readonly type: 'published' | 'committed';
  readonly source: Source;
  readonly offset: number;
}

export interface TaskOptions {
  readonly plan: Plan;
  readonly source: Source;
  readonly runtime: Runtime;
  readonly cacheBytesMax: () => number;
  readonly report: (milestone: Milestone) => void;
  /** Emits, also to those who subscribe later, once the task should commit what it has and complete. */
  readonly stop$: Observable<unknown>;
}

/** Runs one task until it is told to stop. After a fence or a failed send, it starts again from what Redis holds. */
export function runTask(options: TaskOptions): Observable<never> {
  const { plan, source, runtime, stop$ } = options;
  let failures = 0;
  runtime.monitor?.started(source, taskName(source, plan.topics), stageOf(source, plan.topics));
  return defer(() => Task.open(plan, source, runtime)).pipe(
    waitOutOutages(runtime),
    takeUntil(stop$),
    tap((task) => runtime.monitor?.opened(source, task)),
    switchMap((task) => new TaskLoops(task, options).run()),
    tap(() => (failures = 0)),
    ignoreElements(),
    retry({
      delay: (error: unknown) => {
        if (!(error instanceof Fenced || error instanceof Outage)) return throwError(() => error);
        runtime.logger.warn(
          { task: taskName(source, plan.topics) },
          `Starting again from the stored state: ${error.message}`,
        );
        return backOff(++failures, runtime.scheduler).pipe(takeUntil(stop$));
      },
    }),
    finalize(() => runtime.monitor?.stopped(source)),
  );
}

/** Two loops side by side: one steps through batches, and one commits behind it. */
class TaskLoops {
  private readonly uncommitted$ = new BehaviorSubject<'nothing' | 'some' | 'full'>('nothing');
  private isBehind = false;

  constructor(
    private readonly task: Task,
    private readonly options: TaskOptions,
  ) {}

  private get isUnshared(): boolean {
    const { plan, source } = this.options;
    return plan.startedAtMs !== undefined && stageOf(source, plan.topics) === 'resolve';
  }

  /** A store in memory is not held up by a large commit, and every commit has large keys encoded anew. */
  private get commitBytesMax(): number {
    if (this.isUnshared) return UNSHARED_BYTES_MAX;
    return this.options.plan.startedAtMs === undefined ? COMMIT_BYTES_MAX : this.options.cacheBytesMax();
  }

  /** Emits after each commit. */
  run(): Observable<unknown> {
    const { plan, source, runtime, stop$ } = this.options;
    const studies = keepStudied(plan, source, this.task.stage, runtime);
    const ticks = keepTicking(plan, source, this.task, runtime);
    const steps = merge(this.steps(), studies, ticks).pipe(takeUntil(stop$), ignoreElements());
    const commits = defer(() => this.whenCommitIsDue()).pipe(
      takeUntil(stop$),
      concatMap(() => this.commit()),
      repeat({ delay: () => of(true).pipe(takeUntil(stop$)) }),
    );
    this.report('committed', this.task.stage.offset);
    return concat(merge(steps, commits), this.commit()).pipe(
      // The next opening skips what it finds published, so it would repeat whatever was still on its way.
      catchError(async (error: unknown) => {
        if (error instanceof Fenced) await this.task.whenPublished();
        throw error;
      }),
    );
  }

  /** RxJS has no backpressure, so the next batch is asked for only when this one is through. */
  private steps(): Observable<unknown> {
    const { task } = this;
    const { runtime, plan, source, cacheBytesMax } = this.options;
    const warnOfPause = (): void =>
      runtime.logger.warn({ task: taskName(source, plan.topics) }, `Paused: ${task.stage.paused}`);
    return this.uncommitted$.pipe(
      first((uncommitted) => uncommitted !== 'full'),
      concatMap(() => this.patiently(() => task.fetch())),
      tap((batch) => {
        this.isBehind = showsBacklog(batch);
        runtime.monitor?.fetched(source);
      }),
      filter(({ from, next }) => next.offset !== from.offset || next.topicId !== from.topicId),
      concatMap((batch) =>
        this.patiently(() => task.load(batch, this.isUnshared ? UNSHARED_BYTES_MAX : cacheBytesMax())).pipe(
          map(() => batch),
        ),
      ),
      concatMap((batch) => this.step(batch)),
      repeat({ delay: () => (task.stage.paused ? EMPTY : of(true)) }),
      tap({ complete: warnOfPause }),
    );
  }

  /** A batch may give rise to any amount of output, so it is stepped through one slice of output at a time. */
  private step(batch: Batch): Observable<unknown> {
    const { task } = this;
    const { runtime, source } = this.options;
    const slices = task.stage.step(batch);
    const stepOnce = async (): Promise<boolean> => {
      const slice = slices.next();
      if (slice.done) return false;
      const room = task.publish(slice.value, (offset) => {
        runtime.monitor?.published(source, batch, offset);
        this.report('published', offset);
      });
      this.uncommitted$.next(task.state.changedBytes >= this.commitBytesMax ? 'full' : 'some');
      await room;
      await runtime.letAppendsOut?.();
      return true;
    };
    return defer(stepOnce).pipe(repeat(), takeWhile(Boolean));
  }

  private whenCommitIsDue(): Observable<unknown> {
    const { scheduler } = this.options.runtime;
    const waitMsMax = this.isUnshared ? Infinity : COMMIT_MS_MAX;
    const waitedLongEnough = (ticks: number): boolean => {
      const bySizeMs = Math.min(this.task.state.changedBytes / COMMIT_BYTES_PER_MS, waitMsMax);
      return (ticks + 1) * COMMIT_MS >= Math.max(bySizeMs, this.isBehind ? BACKLOG_COMMIT_MS : 0);
    };
    return race(
      this.uncommitted$.pipe(filter((uncommitted) => uncommitted === 'full')),
      this.uncommitted$.pipe(
        first((uncommitted) => uncommitted !== 'nothing'),
        switchMap(() => timer(COMMIT_MS, COMMIT_MS, scheduler)),
        filter(waitedLongEnough),
      ),
      this.isUnshared ? NEVER : timer(IDLE_CHECK_MS, scheduler),
    ).pipe(first());
  }

  /** With nothing to commit, it checks that Redis still has the last commit. */
  private commit(): Observable<unknown> {
    const { task } = this;
    return defer(() => {
      const taken = task.takeCommit();
      this.uncommitted$.next('nothing');
      return taken;
    }).pipe(
      concatMap(({ commit, offset }) =>
        this.patiently(() => (commit ? task.state.commit(commit) : task.state.checkFence())).pipe(
          tap(() => this.options.runtime.monitor?.committed(this.options.source, commit)),
          tap(() => this.report('committed', offset)),
        ),
      ),
    );
  }

  private patiently<Result>(attempt: () => Promise<Result>): Observable<Result> {
    return defer(attempt).pipe(waitOutOutages(this.options.runtime));
  }

  private report(type: Milestone['type'], offset: number): void {
    this.options.report({ type, source: this.options.source, offset });
  }
}
