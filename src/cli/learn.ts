import { ConfigError } from '../config/errors.js';
import { loadConfig } from '../config/load.js';
import { LocalPipeline } from '../memory/local-pipeline.js';
import { type AtOption, timeOf } from '../questions/at.js';
import { rank } from '../questions/ranking.js';
import { FileInput, type FileOptions } from './file-input.js';
import { printSnapshots, printUpdates } from './output/results.js';
import { say } from './output/streams.js';
import { counted } from './output/text.js';

export interface LearnOptions extends FileOptions, AtOption {
  final?: boolean;
}

export async function learn(configFile: string, files: string[], options: LearnOptions): Promise<void> {
  const config = loadConfig(configFile);
  const atMs = timeOf(options);
  if (atMs !== undefined && !options.final) throw new ConfigError('--at ages snapshots. Add --final to print them.');
  const input = new FileInput(config, files, options);
  const pipeline = await LocalPipeline.start(config, { publishes: !options.final });
  try {
    await input.forEach((batch) => pipeline.learn(batch, printUpdates));
    await pipeline.tick(printUpdates);
    if (options.final) await pipeline.conclude();
  } finally {
    await pipeline.stop();
  }

  for (const model of Object.keys(config.models).sort()) {
    const snapshots = await pipeline.snapshots(model, atMs);
    if (!(await hasAny(snapshots.all())))
      say(`${model} learned nothing from ${counted(input.events, 'event')}. \`credence check CONFIG FILE\` shows why.`);
    else if (options.final) await printSnapshots(model, await rank(snapshots.all(), { sort: 'key' }));
  }
}

async function hasAny(pages: AsyncIterable<unknown[]>): Promise<boolean> {
  for await (const page of pages) if (page.length > 0) return true;
  return false;
}
