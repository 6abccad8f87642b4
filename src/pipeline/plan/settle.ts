import { definitionOf, modelOf } from '../../config/models.js';
import type { Config } from '../../config/schema.js';
import { ownTopics, shardedTopics, topicsOf } from '../../config/topics.js';
import { Halt, Outage } from '../ports/errors.js';
import type { Log, Source, Topic } from '../ports/log.js';
import { Ledger, type LedgerEntry } from './ledger.js';
import type { Plan, PlannedModel } from './plan.js';

const DEFAULT_SHARDS = 4;

/** Creates whichever of the pipeline's own topics are missing. */
export async function createTopics(config: Config, log: Log): Promise<void> {
  const topics = topicsOf(config);
  const { predictions, observations, rejects, ledger } = topics;
  const existing = await log.topics(ownTopics(topics));
  const shards =
    (existing.get(observations) ?? existing.get(predictions))?.partitions ?? config.shards ?? DEFAULT_SHARDS;
  if (!existing.has(predictions)) await log.createTopic(predictions, shards, 'output');
  for (const topic of shardedTopics(topics)) if (!existing.has(topic)) await log.createTopic(topic, shards, 'internal');
  if (!existing.has(rejects)) await log.createTopic(rejects, 1, 'output');
  if (!existing.has(ledger)) await log.createTopic(ledger, 1, 'permanent');
}

/** The pipeline's topics and ledger as they are now. It changes nothing, and does not hold them against the config. */
export async function survey(config: Config, log: Log): Promise<Survey> {
  const topics = topicsOf(config);
  const found = await log.topics([...topics.inputs, ...ownTopics(topics)]);
  const topic = (name: string): Topic => {
    const known = found.get(name);
    if (!known) throw new Outage(`the topic ${name} does not exist; a worker creates it when it starts`);
    return known;
  };
  const sourcesOf = (name: string): Source[] =>
    Array.from({ length: topic(name).partitions }, (_, partition) => ({
      topic: name,
      partition,
      topicId: topic(name).id,
    }));
  const ledger = await Ledger.read(log, topics.ledger, topic(topics.ledger).id);
  // The ids topic is missing between a change of config that needs it and the first worker to start with that.
  const read = [...topics.inputs, ...shardedTopics(topics)].filter(
    (name) => name === topics.observations || found.has(name),
  );
  return { ledger, topic, sources: read.flatMap(sourcesOf) };
}

export interface Survey {
  ledger: Ledger;
  /** Throws an Outage if the topic does not exist. */
  topic: (name: string) => Topic;
  sources: Source[];
}

/** Enters what is new in the config in the ledger, and halts if the two disagree. */
export async function settlePlan(config: Config, log: Log): Promise<Plan> {
  const topics = topicsOf(config);
  const found = await survey(config, log);
  const { ledger, sources } = found;
  const shards = checkShards(config, found);
  checkDefinitions(config, ledger);

  const news = newEntries(config, found, shards);
  if (news.length > 0) {
    await Ledger.append(log, topics.ledger, news);
    return settlePlan(config, log);
  }

  const models = Object.entries(config.models).flatMap(([name, settings]): PlannedModel[] => {
    const { generation, definition, retired } = ledger.models.get(name)!;
    return retired ? [] : [{ name, generation, definition, settings, model: modelOf(config, name) }];
  });
  return { config, topics, ledger, shards, models, sources, publishes: true };
}

function checkShards(config: Config, { ledger, topic }: Survey): number {
  const topics = topicsOf(config);
  const shards = ledger.pipeline?.shards ?? topic(topics.observations).partitions;
  const startOver = 'or run `credence delete CONFIG` to start over from the retained input';
  if (config.shards !== undefined && config.shards !== shards) {
    throw new Halt(
      `The config sets shards to ${config.shards}, but keys are spread over ${shards}, the partition count of ${topics.predictions} at the first start. Set shards to ${shards}, ${startOver}.`,
    );
  }
  for (const name of [...shardedTopics(topics), topics.predictions]) {
    const { partitions } = topic(name);
    if (partitions === shards) continue;
    throw new Halt(
      `The topic ${name} has ${partitions} partitions, but keys are spread over ${shards} shards. Create it again with ${shards} partitions, ${startOver}.`,
    );
  }
  return shards;
}

function checkDefinitions(config: Config, ledger: Ledger): void {
  const changed = Object.keys(config.models).filter(
    (name) => ledger.models.has(name) && ledger.models.get(name)!.definition !== definitionOf(config, name),
  );
  if (changed.length > 0) throw definitionChanged(changed);
}

export function definitionChanged(models: string[]): Halt {
  return new Halt(
    `The config of ${models.join(' and ')} differs from what the stored counts were learned under, in type, key, value, where or the like. Restore it, or run \`credence rebuild CONFIG ${models.join(' ')}\` to learn again from the retained input.`,
  );
}

function newEntries(config: Config, { ledger, topic }: Survey, shards: number): LedgerEntry[] {
  const entries: LedgerEntry[] = [];
  if (!ledger.pipeline) entries.push({ type: 'pipeline', shards });
  for (const name of shardedTopics(topicsOf(config)))
    if (!ledger.topicIds.has(name)) entries.push({ type: 'topic', name, id: topic(name).id });
  for (const name of Object.keys(config.models)) {
    if (!ledger.models.has(name))
      entries.push({ type: 'model', name, generation: 1, definition: definitionOf(config, name) });
  }
  for (const name of config.retired) {
    const known = ledger.models.get(name);
    if (known && !known.retired) entries.push({ type: 'retired', name, generation: known.generation });
  }
  return entries;
}
