import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { ConfigError } from '../config/errors.js';
import { loadConfig } from '../config/load.js';
import type { ServingOptions } from '../library/serving.js';
import { checkInputTopic } from '../library/work.js';
import { type Shift, workShift } from './shift.js';
import { stopSignal } from './stop-signal.js';

export interface RunOptions extends ServingOptions {
  threads: number;
}

/** Each thread is a whole worker, with its own place in the group. When one ends, all do. */
export async function run(configFile: string, { threads, ...options }: RunOptions): Promise<void> {
  const config = loadConfig(configFile);
  const { port, host, cors } = options;
  if (port === undefined && (host ?? cors) !== undefined)
    throw new ConfigError('--host and --cors are about HTTP. Add --port to serve it.');
  checkInputTopic(config, configFile);
  const stop = new AbortController();
  stopSignal().addEventListener('abort', () => stop.abort());

  const shifts = Array.from({ length: threads }, (_, thread) => {
    const shift = { config, options: { ...options, port: port && port + thread }, thread };
    return (thread === 0 ? workShift : onThread)(shift, stop.signal).finally(() => stop.abort());
  });
  const codes = await Promise.all(shifts);
  // A connection attempt to a broker that is away may still hold a timer.
  process.exit(Math.max(...codes));
}

async function onThread(shift: Shift, signal: AbortSignal): Promise<number> {
  const thread = new Worker(new URL('./shift-thread.js', import.meta.url), { workerData: shift });
  signal.addEventListener('abort', () => thread.postMessage('stop'));
  const [code] = (await once(thread, 'exit')) as [number];
  return code;
}
