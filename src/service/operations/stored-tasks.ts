import type { Config } from '../../config/schema.js';
import { topicsOf } from '../../config/topics.js';
import type { RejectReason } from '../../fields/reject.js';
import type { Ledger } from '../../pipeline/plan/ledger.js';
import { stampId } from '../../pipeline/plan/plan.js';
import type { Position, Source } from '../../pipeline/ports/log.js';
import type { Store } from '../../pipeline/ports/store.js';
import type { RejectCounts } from '../../pipeline/stages/rejects.js';
import type { RouteProgress } from '../../pipeline/stages/route.js';
import type { ShardProgress } from '../../pipeline/stages/shard-stage.js';
import { stageOf, type StageName, taskName } from '../../pipeline/stages/tasks.js';
import { type Checkpoint, CHECKPOINT_FIELD, parseCheckpoint } from '../../pipeline/state/checkpoint.js';

/** A task as Redis has it. */
export interface StoredTask {
  name: string;
  stage: StageName;
  source: Source;
  checkpoint: Checkpoint<ShardProgress | RouteProgress> | undefined;
  /** A shard's one position, or an input partition's for each of the config's models. Undefined before the start. */
  positions: (Position | undefined)[];
  paused: string | undefined;
}

export async function readTask(config: Config, ledger: Ledger, source: Source, store: Store): Promise<StoredTask> {
  const topics = topicsOf(config);
  const name = taskName(source, topics);
  const [stored] = await store.read(name, [CHECKPOINT_FIELD]);
  const checkpoint = parseCheckpoint<ShardProgress | RouteProgress>(stored, name);
  const task = { name, stage: stageOf(source, topics), source, checkpoint };
  if (!checkpoint) return { ...task, positions: [undefined], paused: undefined };
  const { progress } = checkpoint;
  if ('position' in progress) return { ...task, positions: [progress.position], paused: progress.paused };
  const models = [...ledger.models.values()].filter(
    (model) => !model.retired && Object.hasOwn(config.models, model.name),
  );
  return { ...task, positions: models.map((model) => progress.positions[stampId(model)]), paused: undefined };
}

/** The first offset that the task has still to read, in a log with these bounds. */
export function offsetOf({ source, positions }: StoredTask, { start, end }: { start: number; end: number }): number {
  return Math.min(
    end,
    ...positions.map((position) => (position?.topicId === source.topicId ? position.offset : start)),
  );
}

export function totalRejects(tasks: StoredTask[]): RejectCounts {
  const totals: RejectCounts = {};
  for (const { checkpoint } of tasks) {
    for (const [reason, count] of Object.entries(checkpoint?.progress.rejects ?? {}) as [RejectReason, number][]) {
      totals[reason] = (totals[reason] ?? 0) + count;
    }
  }
  return totals;
}
