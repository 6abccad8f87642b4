import type { Config } from '../config/schema.js';
import type { ServingOptions } from '../library/serving.js';
import { work } from '../library/work.js';
import { Halt } from '../pipeline/ports/errors.js';
import { createLogger } from '../service/logger.js';
import { EXIT, reportFailure } from './exit.js';

/** What one thread of `run` is to do. */
export interface Shift {
  config: Config;
  options: ServingOptions;
  thread: number;
}

/** Works until the signal or a failure, and gives the exit code. */
export async function workShift({ config, options, thread }: Shift, signal: AbortSignal): Promise<number> {
  const logger = createLogger(config.name, thread);
  try {
    await work(config, { ...options, logger, signal });
    return EXIT.done;
  } catch (error) {
    if (!(error instanceof Halt)) return reportFailure(error);
    logger.fatal({}, error.message);
    return EXIT.failed;
  }
}
