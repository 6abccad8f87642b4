import { modelOf } from '../../config/models.js';
import type { Config } from '../../config/schema.js';
import type { SchemaSource } from '../../events/records/formats/format.js';
import { modelTypes } from '../../models/registry.js';
import type { Plan, PlannedModel } from '../plan/plan.js';
import { Outage } from '../ports/errors.js';
import { type Batch, partitionName, type Source } from '../ports/log.js';
import { type RouteProgress, RouteStage } from './route.js';
import type { Output } from './stage.js';

/** A helper holds all of a batch's outputs at once, so it stops helping a task whose batch gives more than this. */
const OUTPUT_BYTES_MAX = 16 * 1024 * 1024;

/** What stays the same while a route task is open. */
export interface RouteTask {
  /** Differs for each opening of a task, and so for each plan. */
  opening: string;
  plan: Pick<Plan, 'config' | 'topics' | 'ledger' | 'shards' | 'sources' | 'publishes'> & {
    models: Omit<PlannedModel, 'model'>[];
  };
  source: Source;
}

/** All that routing one batch needs, in a form that can be handed to another thread. */
export interface RouteJob {
  task: RouteTask;
  progress: RouteProgress;
  batch: Batch;
}

/** What one yield of a step gave, and where the stage then stood. */
export interface RoutedSlice {
  outputs: Output[];
  progress: RouteProgress;
}

/** Gives undefined for a batch that the task should route itself. */
export type RouteAside = (job: RouteJob) => Promise<RoutedSlice[] | undefined>;

/** Routes batches for tasks that run elsewhere. A job says where its task stands, so the stages here are only a cache. */
export class RouteHelper {
  /** By input partition. There is no stage for a task whose batches give too much. */
  private readonly stages = new Map<string, { opening: string; stage: RouteStage | undefined }>();

  constructor(private readonly registryOf: (config: Config) => SchemaSource | undefined) {}

  readonly route: RouteAside = async (job) => {
    const { task, progress, batch } = job;
    const name = partitionName(task.source);
    if (this.stages.get(name)?.opening !== task.opening)
      this.stages.set(name, { opening: task.opening, stage: this.open(job) });
    const cached = this.stages.get(name)!;
    const { stage } = cached;
    if (!stage || !(await isPrepared(stage, batch))) return undefined;
    stage.resume(progress);

    const slices: RoutedSlice[] = [];
    let bytes = 0;
    for (const outputs of stage.step(batch)) {
      for (const { records } of outputs) bytes += records.bytes.length;
      if (bytes > OUTPUT_BYTES_MAX) return (cached.stage = undefined);
      slices.push({ outputs, progress: structuredClone(stage.progress()) });
    }
    return slices;
  };

  private open({ task: { plan, source }, progress, batch }: RouteJob): RouteStage {
    const { config } = plan;
    const unknown = plan.models.find(({ settings }) => !(settings.type in modelTypes));
    if (unknown) throw new Error(`the type ${unknown.settings.type} is registered on the worker's own thread alone`);
    const models = plan.models.map((planned) => ({ ...planned, model: modelOf(config, planned.name) }));
    return new RouteStage({ ...plan, models }, source, progress, batch.from, this.registryOf(config));
  }
}

/** The task meets an outage too, and knows how to wait for it. */
async function isPrepared(stage: RouteStage, batch: Batch): Promise<boolean> {
  try {
    await stage.prepare(batch);
    return true;
  } catch (error) {
    if (error instanceof Outage) return false;
    throw error;
  }
}
