import { definitionOf } from '../../config/models.js';
import type { Config } from '../../config/schema.js';
import { topicsOf } from '../../config/topics.js';
import { Ledger, type ModelEntry } from '../../pipeline/plan/ledger.js';
import { survey } from '../../pipeline/plan/settle.js';
import type { Log, Source } from '../../pipeline/ports/log.js';
import type { Services } from '../services.js';
import { findGaps } from './find-gaps.js';
import type { Operation } from './operation.js';

/** Gives models a new generation. Workers see it in the ledger, drop the old state and read the input from its start. */
export async function rebuild(config: Config, names: string[], services: Services): Promise<Operation> {
  const { log } = services;
  const topics = topicsOf(config);
  const found = await survey(config, log);
  const { ledger } = found;

  const entries = names.map((name): ModelEntry => {
    const generation = (ledger.models.get(name)?.generation ?? 0) + 1;
    return { type: 'model', name, generation, definition: definitionOf(config, name) };
  });
  const redefined = entries.filter(
    ({ name, definition }) => (ledger.models.get(name)?.definition ?? definition) !== definition,
  );

  // When every model starts afresh, nothing depends any more on what the pipeline has lost of its own.
  const isWhole = [...ledger.models.values()].every(({ name, retired }) => retired || names.includes(name));
  const gaps = isWhole ? await findGaps(config, found, services) : [];
  const harmless = gaps.filter(
    ({ task, entry }) => task.stage !== 'route' || (!task.checkpoint && entry.reason === 'expired'),
  );

  const inputs = found.sources.filter(({ topic }) => topics.inputs.includes(topic));
  return {
    steps: [
      ...entries.map(
        ({ name, generation }) => `Drop what ${name} has learned, and learn it again as generation ${generation}.`,
      ),
      ...(await Promise.all(topics.inputs.map((topic) => describeRetained(topic, inputs, log)))),
      ...harmless.map(({ step }) => step),
      ...redefined.map(({ name }) => `Workers that still have the old config of ${name} will halt.`),
    ],
    async perform() {
      await Ledger.append(log, topics.ledger, [...entries, ...harmless.map(({ entry }) => entry)]);
      return 'Workers with this config now rebuild, or will when they start. `credence status` shows how far they are.';
    },
  };
}

async function describeRetained(topic: string, sources: Source[], log: Log): Promise<string> {
  const bounds = await Promise.all(
    sources.filter((source) => source.topic === topic).map((source) => log.bounds(source)),
  );
  const deleted = bounds.reduce((total, { start }) => total + start, 0);
  const retained = bounds.reduce((total, { start, end }) => total + end - start, 0);
  const loss =
    deleted > 0 ? ` The ${deleted} before them have been deleted, and will be missing from the new counts.` : '';
  return `Read the ${retained} offsets that ${topic} retains.${loss}`;
}
