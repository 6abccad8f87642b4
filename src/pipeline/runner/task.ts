import type { Plan } from '../plan/plan.js';
import { Gap } from '../ports/errors.js';
import type { Batch, Source } from '../ports/log.js';
import type { Runtime } from '../ports/runtime.js';
import type { Commit } from '../ports/store.js';
import type { Output, Stage } from '../stages/stage.js';
import { openStage, taskName } from '../stages/tasks.js';
import { TaskState } from '../state/task-state.js';
import { acrossGap, fetchChecked } from './gaps.js';

/** One opening of a task: its stage, its state and its outputs in flight. After any failure it is thrown away. */
export class Task {
  /** Settles when Kafka has acknowledged every output so far. */
  private published: Promise<unknown> = Promise.resolve();

  static async open(plan: Plan, source: Source, runtime: Runtime): Promise<Task> {
    const state = await TaskState.open(runtime.store, taskName(source, plan.topics), runtime.uniqueId());
    const stage = await openStage(plan, source, state, runtime);
    // Where a new model starts must be on record before it reads, or a crash could hide that retention has moved on.
    const opening = state.takeCommit(stage.progress());
    if (opening) await state.commit(opening);
    return new Task(plan, source, runtime, state, stage);
  }

  private constructor(
    private readonly plan: Plan,
    private readonly source: Source,
    private readonly runtime: Runtime,
    readonly state: TaskState,
    readonly stage: Stage,
  ) {}

  async fetch(): Promise<Batch> {
    if (this.stage.rest) return this.stage.rest;
    const options = this.stage.nextFetch();
    const { from } = options;
    try {
      return await fetchChecked(this.runtime.log, this.source, from, options);
    } catch (error) {
      if (error instanceof Gap) return acrossGap(error, this.source, from, this.plan.ledger);
      throw error;
    }
  }

  async load(batch: Batch, cacheBytesMax: number): Promise<void> {
    await this.stage.prepare?.(batch);
    this.state.evict(cacheBytesMax);
    this.stage.want(batch);
    await this.state.load();
  }

  /**
   * Sends outputs once all earlier ones are acknowledged, so a failure can leave no hole.
   * It settles when they are on their way, which lets the next step run meanwhile and no more than that.
   */
  publish(outputs: Output[], onPublished: (offset: number) => void): Promise<unknown> {
    const { published: earlier, runtime } = this;
    const { offset } = this.stage;
    this.published = earlier.then(async () => {
      await Promise.all(outputs.map(({ to, records }) => runtime.log.append(to, records)));
      onPublished(offset);
    });
    // The next publish or commit reports the failure.
    this.published.catch(() => undefined);
    return earlier;
  }

  /** Settles when no output is on its way any more, and fails if one has. */
  whenPublished(): Promise<unknown> {
    return this.published;
  }

  /** Freezes the state, and hands it over only once everything that it has given rise to is published. */
  async takeCommit(): Promise<{ commit: Commit | undefined; offset: number }> {
    const frozen = { commit: this.state.takeCommit(this.stage.progress()), offset: this.stage.offset };
    await this.published;
    return frozen;
  }
}
