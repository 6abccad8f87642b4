import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { ConfigError } from '../config/errors.js';
import { loadConfig } from '../config/load.js';
import { EventBatch } from '../events/files/batch.js';
import { accessOf, type ServingOptions } from '../library/serving.js';
import type { LocalPipeline } from '../memory/local-pipeline.js';
import { silentLogger } from '../pipeline/ports/logger.js';
import { rank } from '../questions/ranking.js';
import type { Feed } from '../server/feed.js';
import { type LocalFeed, localFeed } from '../server/local.js';
import { Metrics } from '../server/metrics.js';
import { listen, PortTaken, type Server } from '../server/server.js';
import { examples, type Replay } from './demo-examples.js';
import { FileInput, type FileOptions } from './file-input.js';
import { hideProgress, showProgress } from './output/progress.js';
import { printSnapshots } from './output/results.js';
import { print, say } from './output/streams.js';
import { counted } from './output/text.js';
import { stopSignal } from './stop-signal.js';

const USUAL_PORT = 7070;
const KEYS_SHOWN = 5;
const FRAME_MS = 100;
/** Between frames of this many events, requests get their turn. */
const FRAME_EVENTS_MAX = 1024;

export interface DemoOptions extends ServingOptions, FileOptions {
  rate?: number;
  exit?: boolean;
}

/** The events of a replay. */
type Input = Pick<FileInput, 'forEach' | 'events'>;

export async function demo(configFile: string | undefined, files: string[], options: DemoOptions): Promise<void> {
  const replays = configFile === undefined ? examples() : [ownReplay(configFile, files)];
  const opened = replays.map(({ config, files }) => new FileInput(config, files, options));
  const inputs = configFile === undefined ? await Promise.all(opened.map(readAhead)) : opened;
  const metrics = new Metrics();
  const feeds = await Promise.all(replays.map(({ config, credit }) => localFeed(config, metrics, credit)));
  // A replay may be waiting for its input, and has nothing to save.
  const signal = stopSignal();
  signal.addEventListener('abort', () => {
    hideProgress();
    process.exit();
  });

  const total = inputs.reduce((sum, { events }) => sum + events, 0);
  let done = 0;
  const onFrame = (events: number): void => void (total > 0 && showProgress((done += events) / total, done));
  let server: Server | undefined;
  try {
    server = await serve(feeds, metrics, options);
    await print(`${replays.map(introduction).join('')}Open ${server.url}/ to watch it learn.\n`);
    const pace = (rate: number): number => options.rate ?? (options.exit ? Infinity : rate);
    await Promise.all(replays.map(({ rate }, i) => replay(inputs[i]!, feeds[i]!.pipeline, pace(rate), onFrame)));
    for (const [i, feed] of feeds.entries()) await printOutcome(feed, inputs[i]!.events, replays[i]!.sort);
    if (options.exit) return;
    await print(`\nThe page stays at ${server.url}/ until you press Ctrl-C.\n`);
    await once(signal, 'abort');
  } finally {
    const unfinished = feeds.filter(({ vitals }) => vitals.tasks.size > 0);
    await Promise.all([server?.close(), ...unfinished.map(({ pipeline }) => pipeline.stop())]);
  }
}

/** The examples are small, and one progress bar for them all needs their sizes. */
async function readAhead(input: FileInput): Promise<Input> {
  const batches: EventBatch[] = [];
  await input.forEach((batch) => void batches.push(batch));
  return {
    events: input.events,
    async forEach(action) {
      for (const batch of batches) await action(batch);
    },
  };
}

async function printOutcome({ config, pipeline }: LocalFeed, events: number, sort = '-n'): Promise<void> {
  await print(`\n${config.name}: learned from ${counted(events, 'event')}.\n`);
  const model = Object.keys(config.models)[0]!;
  await printSnapshots(model, await rank((await pipeline.snapshots(model)).all(), { sort, limit: KEYS_SHOWN }));
}

function ownReplay(configFile: string, files: string[]): Replay {
  if (files.length === 0) throw new ConfigError('Name the files to replay after the config, or - for standard input.');
  return { config: loadConfig(configFile), files, rate: Infinity, title: files.join(', ') };
}

function introduction({ config, title, credit }: Replay): string {
  return `${config.name}: ${title}\n${credit ? `  ${credit}\n` : ''}\n`;
}

/** Unless a port was asked for, any will do. */
async function serve(feeds: Feed[], metrics: Metrics, options: DemoOptions): Promise<Server> {
  const logger = { ...silentLogger, warn: (_: object, message: string): void => say(message) };
  const on = (port: number): Promise<Server> => listen(feeds, metrics, accessOf(options, port), logger);
  try {
    return await on(options.port ?? USUAL_PORT);
  } catch (error) {
    if (error instanceof PortTaken && options.port === undefined) return on(0);
    throw error;
  }
}

async function replay(
  input: Input,
  pipeline: LocalPipeline,
  rate: number,
  onFrame: (events: number) => void,
): Promise<void> {
  const frameEvents = Math.min(Math.ceil((rate * FRAME_MS) / 1000), FRAME_EVENTS_MAX);
  await input.forEach(async (batch) => {
    for (let next = 0; next < batch.count;) {
      const frame = new EventBatch();
      while (next < batch.count && frame.count < frameEvents) frame.addFrom(batch, next++);
      await Promise.all([pipeline.learn(frame), setTimeout((1000 * frame.count) / rate)]);
      batch.addRejectsOf(frame);
      onFrame(frame.count);
    }
  });
  await pipeline.tick();
  await pipeline.conclude();
  await pipeline.stop();
}
