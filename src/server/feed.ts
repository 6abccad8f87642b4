import type { Config } from '../config/schema.js';
import { topicsOf } from '../config/topics.js';
import { existingTopic } from '../pipeline/ports/existing-topic.js';
import type { Log, Source } from '../pipeline/ports/log.js';
import type { Store } from '../pipeline/ports/store.js';
import { Refusal } from './refusal.js';
import type { Vitals } from './vitals.js';

/** A pipeline as the server reads it. A worker has one, and the demo several. */
export interface Feed {
  readonly config: Config;
  readonly log: Log;
  /** The same log for the stream, whose long polls would hold up other reads. */
  readonly liveLog: Log;
  readonly store: Store;
  readonly vitals: Vitals;
  readonly credit?: string;
}

function modelNames(feeds: readonly Feed[]): string[] {
  return feeds.flatMap(({ config }) => Object.keys(config.models));
}

export function feedOf(feeds: readonly Feed[], model: string): Feed {
  const feed = feeds.find(({ config }) => Object.hasOwn(config.models, model));
  if (!feed) throw new Refusal(404, `There is no model ${model}. Use one of: ${modelNames(feeds).join(', ')}.`);
  return feed;
}

/** The model that was asked for, or else every one. With `scored`, only those whose records say how surprising they are. */
export function chosenModels(feeds: readonly Feed[], model: string | undefined, scored: boolean): string[] {
  const fits = (name: string): boolean => feedOf(feeds, name).config.models[name]!.score || !scored;
  if (model === undefined) return modelNames(feeds).filter(fits);
  if (!fits(model)) throw new Refusal(400, `${model} is not scored. Set score: true on it in the config.`);
  return [model];
}

export async function partitionsOf({ config, log }: Feed, output: 'predictions' | 'rejects'): Promise<Source[]> {
  const topic = topicsOf(config)[output];
  const found = await existingTopic(log, topic);
  return Array.from({ length: found.partitions }, (_, partition) => ({ topic, partition, topicId: found.id }));
}
