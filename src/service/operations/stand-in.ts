import { concatMap, defer, firstValueFrom, ignoreElements, merge, repeat } from 'rxjs';
import type { Plan } from '../../pipeline/plan/plan.js';
import type { Logger } from '../../pipeline/ports/logger.js';
import { Worker } from '../../pipeline/runner/worker.js';
import { liveRuntime, type Services } from '../services.js';
import { groupMembers } from './members.js';

const GROUP_POLL_MS = 1000;

/** Runs every task for as long as the group is empty. That needs no place in the group, because commits are fenced. */
export async function withPipelineRunning(
  plan: Plan,
  services: Services,
  logger: Logger,
  action: () => Promise<void>,
): Promise<void> {
  const worker = new Worker(plan, liveRuntime(services, logger));
  const standIn = defer(() => groupMembers(plan.config.name, services.log)).pipe(
    concatMap((members) => worker.assign(members.length === 0 ? plan.sources : [])),
    repeat({ delay: GROUP_POLL_MS }),
  );
  try {
    await firstValueFrom(merge(merge(standIn, worker.milestones$).pipe(ignoreElements()), action()));
    await worker.assign([]);
  } finally {
    worker.abort();
  }
}
