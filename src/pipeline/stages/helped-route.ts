import { type Plan, stampOf } from '../plan/plan.js';
import type { Batch, Position, Source } from '../ports/log.js';
import type { Runtime } from '../ports/runtime.js';
import type { RoutedSlice, RouteTask } from './route-helper.js';
import { type RouteProgress, RouteStage } from './route.js';
import type { Output } from './stage.js';

/**
 * A route stage that offers each batch to the runtime's helper. A step depends on nothing but the progress and the batch,
 * so it gives the same wherever it runs. Publishing and committing stay with the task.
 */
export class HelpedRouteStage extends RouteStage {
  private readonly task: RouteTask;
  private routed: RoutedSlice[] | undefined;

  constructor(
    plan: Plan,
    source: Source,
    stored: RouteProgress | undefined,
    start: Position,
    private readonly runtime: Runtime,
  ) {
    super(plan, source, stored, start, runtime.registry);
    const { config, topics, ledger, shards, sources, publishes } = plan;
    const models = plan.models.map((planned) => ({ ...stampOf(planned), settings: planned.settings }));
    this.task = {
      opening: runtime.uniqueId(),
      plan: { config, topics, ledger, shards, sources, publishes, models },
      source,
    };
  }

  override async prepare(batch: Batch): Promise<void> {
    this.routed = await this.runtime.routeAside?.({ task: this.task, progress: this.progress(), batch });
    if (!this.routed) await super.prepare(batch);
  }

  override step(batch: Batch): Generator<Output[]> {
    return this.routed ? this.adopt(this.routed.splice(0)) : super.step(batch);
  }

  private *adopt(slices: RoutedSlice[]): Generator<Output[]> {
    for (const { outputs, progress } of slices) {
      this.resume(progress);
      yield outputs;
    }
  }
}
