import { setTimeout } from 'node:timers/promises';
import { Span } from '../../bytes/span.js';
import { ConfigError } from '../../config/errors.js';
import { modelOf } from '../../config/models.js';
import type { Config } from '../../config/schema.js';
import { LIMITS } from '../../fields/limits.js';
import type { ModelStamp, Plan } from '../../pipeline/plan/plan.js';
import { settlePlan, survey } from '../../pipeline/plan/settle.js';
import { Halt } from '../../pipeline/ports/errors.js';
import type { Source } from '../../pipeline/ports/log.js';
import type { Logger } from '../../pipeline/ports/logger.js';
import { type Erasure, type Order, orderRecord } from '../../pipeline/stages/observations.js';
import { sharder } from '../../pipeline/stages/sharding.js';
import { stageOf, type StageName } from '../../pipeline/stages/tasks.js';
import { PAGES_AT_FIRST } from '../../pipeline/state/pages.js';
import type { Services } from '../services.js';
import type { Operation } from './operation.js';
import { withPipelineRunning } from './stand-in.js';
import { readTask } from './stored-tasks.js';

const SLICE_BYTES = 8 * 1024 * 1024;
const POLL_MS = 100;

const WAIT = 'Wait until the events sent so far are counted, running the pipeline here if no worker is.';
const REMAINS =
  'Its events and earlier predictions stay in Kafka until retention deletes them, and a rebuild before then would learn it again.';

/** Has the key's shard forget it. Writing to Redis directly would be undone by the shard's next commit, or by a replay. */
export async function erase(
  config: Config,
  model: string,
  text: string,
  services: Services,
  logger: Logger,
): Promise<Operation> {
  await knownModel(config, model, services);
  const key = spanOf(text, 'key');
  return {
    steps: [
      WAIT,
      `Erase the key ${JSON.stringify(text)} of ${model} from Redis, and publish a tombstone for it.`,
      REMAINS,
    ],
    async perform() {
      const plan = await settlePlan(config, services.log);
      const resolvers = ofStage('resolve', plan);
      const erasure: Erasure = { type: 'erase', model, key: text };
      await withPipelineRunning(plan, services, logger, async () => {
        await whenRouted(plan, services);
        await Promise.all(resolvers.map((shard) => eraseFromIds(erasure, shard, plan, services)));
        await sendOrder(erasure, ofStage('learn', plan)[sharder(model, plan.shards)(key)]!, plan, services);
        await Promise.all(resolvers.map((shard) => sendOrder({ ...erasure, type: 'erased' }, shard, plan, services)));
      });
      return 'Erased.';
    },
  };
}

/** Has the unit's shard take it back from all its keys, and forget it. */
export async function eraseUnit(
  config: Config,
  model: string,
  unit: string,
  services: Services,
  logger: Logger,
): Promise<Operation> {
  const { name, generation, definition, retired } = await knownModel(config, model, services);
  if (retired || !Object.hasOwn(config.models, model))
    throw new ConfigError(`Only its own settings can read the units of ${model}, so it must be among the models.`);
  if (!modelOf(config, model).join?.unit)
    throw new ConfigError(`The model ${model} sets no unit. Leave out --unit to erase a key.`);
  const key = spanOf(unit, 'unit');
  return {
    steps: [
      WAIT,
      `Erase the unit ${JSON.stringify(unit)} of ${model} from Redis, and take it out of the counts.`,
      REMAINS,
    ],
    async perform() {
      const plan = await settlePlan(config, services.log);
      const shard = ofStage('resolve', plan)[sharder(model, plan.shards)(key)]!;
      await withPipelineRunning(plan, services, logger, async () => {
        await whenRouted(plan, services);
        await sendOrder({ type: 'erase-unit', model: { name, generation, definition }, unit }, shard, plan, services);
        await Promise.all(ofStage('learn', plan).map((source) => whenCommittedToEnd(source, plan, services)));
      });
      return 'Erased.';
    },
  };
}

async function knownModel(
  config: Config,
  model: string,
  { log }: Services,
): Promise<ModelStamp & { retired: boolean }> {
  const { models } = (await survey(config, log)).ledger;
  const known = models.get(model);
  if (known) return known;
  throw new ConfigError(`The pipeline has no model ${model}. Name one of: ${[...models.keys()].join(', ')}.`);
}

function spanOf(text: string, role: 'key' | 'unit'): Span {
  const span = Span.of(text);
  if (span.length <= LIMITS.keyBytes) return span;
  throw new ConfigError(`No ${role} is longer than ${LIMITS.keyBytes} bytes, and this one has ${span.length}.`);
}

function ofStage(stage: StageName, { sources, topics }: Plan): Source[] {
  return sources.filter((source) => stageOf(source, topics) === stage);
}

/** An event that was still on its way would bring back what is erased. */
function whenRouted(plan: Plan, services: Services): Promise<unknown> {
  return Promise.all(ofStage('route', plan).map((source) => whenCommittedToEnd(source, plan, services)));
}

/** Any id or unit may have contributed to the key. The shard searches them all, a slice at a time so that its memory stays bounded. */
async function eraseFromIds(erasure: Erasure, shard: Source, plan: Plan, services: Services): Promise<void> {
  await whenCommittedToEnd(shard, plan, services);
  const { checkpoint } = await readTask(plan.config, plan.ledger, shard, services.store);
  const bytes = Math.max(...Object.values(checkpoint?.tables ?? {}).map((table) => table.bytes));
  let count = 1;
  while (count < PAGES_AT_FIRST && bytes / count > SLICE_BYTES) count *= 2;
  for (let index = 0; index < count; index++)
    await sendOrder({ ...erasure, slice: { index, count } }, shard, plan, services);
}

/** Settles once the shard has carried the order out, and committed. */
async function sendOrder(order: Order, shard: Source, plan: Plan, services: Services): Promise<void> {
  await services.log.append(shard, orderRecord(order));
  await whenCommittedToEnd(shard, plan, services);
}

async function whenCommittedToEnd(source: Source, { config, ledger }: Plan, { log, store }: Services): Promise<void> {
  for (const { end } = await log.bounds(source); ; await setTimeout(POLL_MS)) {
    const { name, positions, paused } = await readTask(config, ledger, source, store);
    if (positions.every((position) => position && position.offset >= end)) return;
    if (paused)
      throw new Halt(`It is not erased yet. Try again once task ${name} goes on, which is paused because ${paused}`);
  }
}
