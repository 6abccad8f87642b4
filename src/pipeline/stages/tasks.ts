import type { Topics } from '../../config/topics.js';
import type { Plan } from '../plan/plan.js';
import { type Partition, partitionName, type Source } from '../ports/log.js';
import type { Runtime } from '../ports/runtime.js';
import type { TaskState } from '../state/task-state.js';
import { HelpedRouteStage } from './helped-route.js';
import { LearnStage } from './learn.js';
import { ResolveStage } from './resolve.js';
import { type RouteProgress, RouteStage, routeStart } from './route.js';
import type { ShardProgress } from './shard-stage.js';
import type { Stage } from './stage.js';

export type StageName = 'route' | 'resolve' | 'learn';

/** A task is the stage that reads one partition. */
export function stageOf({ topic }: Partition, topics: Topics): StageName {
  return topic === topics.observations ? 'learn' : topic === topics.ids ? 'resolve' : 'route';
}

export function learnTaskName(shard: number): string {
  return `learn:${shard}`;
}

export function taskName(partition: Partition, topics: Topics): string {
  const stage = stageOf(partition, topics);
  return `${stage}:${stage === 'route' ? partitionName(partition) : partition.partition}`;
}

export async function openStage(plan: Plan, source: Source, state: TaskState, runtime: Runtime): Promise<Stage> {
  switch (stageOf(source, plan.topics)) {
    case 'route': {
      const { stored } = state as TaskState<RouteProgress>;
      const start = await routeStart(source, stored !== undefined, runtime.log);
      return runtime.routeAside
        ? new HelpedRouteStage(plan, source, stored, start, runtime)
        : new RouteStage(plan, source, stored, start, runtime.registry);
    }
    case 'resolve':
      return new ResolveStage(plan, source, state as TaskState<ShardProgress>);
    case 'learn':
      return LearnStage.open(plan, source, state as TaskState<ShardProgress>, runtime.log);
  }
}
