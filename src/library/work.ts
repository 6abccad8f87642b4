import { ConfigError } from '../config/errors.js';
import type { Config } from '../config/schema.js';
import { createLogger } from '../service/logger.js';
import { type Onlooker, serve } from '../service/serve.js';
import { withServices } from '../service/services.js';
import { accessOf } from './serving.js';
import type { WorkerOptions } from './worker.js';

/** A worker on real services, with HTTP if it is given a port. */
export async function work(config: Config, options: WorkerOptions): Promise<void> {
  const { port, logger = createLogger(config.name), signal = new AbortController().signal } = options;
  checkInputTopic(config);
  const learn = (onlooker?: Onlooker): Promise<void> =>
    withServices(config, process.env, (services) => serve(config, services, logger, signal, onlooker));
  if (port === undefined) return learn();
  const { whileServing } = await import('../server/worker.js');
  return whileServing(config, accessOf(options, port), logger, learn);
}

/** The schema lets a config go without one, since files need none. */
export function checkInputTopic({ input }: Config, configFile?: string): void {
  if (input.topic) return;
  const where = configFile === undefined ? '' : `${configFile}: `;
  throw new ConfigError(`${where}input.topic is missing. Name the Kafka topic that holds the events.`);
}
