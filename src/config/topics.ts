import type { Model } from '../models/model.js';
import { createModel } from '../models/registry.js';
import type { Config } from './schema.js';

/** The names of a pipeline's topics. */
export interface Topics {
  inputs: string[];
  /** Only where events have ids, or a model joins them by unit. */
  ids: string | undefined;
  observations: string;
  predictions: string;
  rejects: string;
  ledger: string;
}

/** Whether a model's events pass through resolve. */
export function isResolved({ input }: Config, { join }: Model): boolean {
  return input.id !== undefined || join?.unit !== undefined;
}

export function topicsOf(config: Config): Topics {
  const { name, input, output, models } = config;
  const hasResolve = Object.values(models).some((settings) => isResolved(config, createModel(settings)));
  return {
    inputs: [...new Set(input.topic)],
    ids: hasResolve ? `${name}.ids` : undefined,
    observations: `${name}.observations`,
    predictions: output.topic ?? `${name}.predictions`,
    rejects: output.rejects ?? `${name}.rejects`,
    ledger: `${name}.ledger`,
  };
}

/** The topics that the pipeline writes. */
export function ownTopics(topics: Topics): string[] {
  return [...shardedTopics(topics), topics.predictions, topics.rejects, topics.ledger];
}

/** The internal topics, which have a partition for each shard, in the order that an event passes them. */
export function shardedTopics({ ids, observations }: Topics): string[] {
  return ids ? [ids, observations] : [observations];
}
