import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { asyncScheduler } from 'rxjs';
import type { Config } from '../config/schema.js';
import type { SchemaSource } from '../events/records/formats/format.js';
import { KafkaLog } from '../kafka/log.js';
import type { Logger } from '../pipeline/ports/logger.js';
import type { Runtime } from '../pipeline/ports/runtime.js';
import { studyOnThread } from '../pipeline/studies/thread.js';
import { RedisStore } from '../redis/store.js';
import { openRegistry } from '../registry/client.js';

export interface Services {
  readonly log: KafkaLog;
  readonly store: RedisStore;
  readonly registry?: SchemaSource;
}

/** Lends clients of the pipeline's Kafka and Redis, and closes them afterwards. */
export async function withServices<Result>(
  config: Config,
  env: NodeJS.ProcessEnv,
  action: (services: Services) => Promise<Result>,
): Promise<Result> {
  const registry = openRegistry(config, env);
  const log = new KafkaLog(config, env);
  const store = new RedisStore(config, env);
  try {
    return await action({ log, store, registry });
  } finally {
    log.close();
    store.close();
  }
}

export function liveRuntime({ log, store, registry }: Services, logger: Logger): Runtime {
  return {
    log,
    store,
    registry,
    logger,
    scheduler: asyncScheduler,
    uniqueId: randomUUID,
    runStudy: studyOnThread,
    letAppendsOut: () => setImmediate(),
  };
}
