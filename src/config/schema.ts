import { z } from 'zod';
import { durationSetting } from '../fields/duration.js';
import { conditionSetting, fieldPath, fieldSetting, oneOrMore } from '../fields/settings.js';
import { timeSetting } from '../fields/time.js';
import type { Model } from '../models/model.js';
import { createModel, modelSettings, observersOf } from '../models/registry.js';
import { checkEnvelope, envelopeSettings, withEnvelopeDefaults } from './envelope.js';
import { kafkaSettings, redisSettings, registrySettings } from './services.js';
import { ownTopics, topicsOf } from './topics.js';

const MODELS_MAX = 200;

const topicAdvice = 'Use letters, digits, dots, hyphens and underscores, as Kafka does.';
export const topicName = z.string(topicAdvice).regex(/^[\w.-]{1,249}$/, topicAdvice);

const pipelineAdvice = 'Give the pipeline a name of letters, digits, dots, hyphens and underscores.';
const modelName = z.string().regex(/^[^/\p{Cc}]{1,100}$/u, 'Name a model in up to 100 characters, with no "/".');

const shape = z.strictObject(
  {
    name: z
      .string(pipelineAdvice)
      .regex(/^[\w.-]{1,200}$/, pipelineAdvice)
      .describe('The name of the consumer group, and the prefix of the Redis keys and of its own topics.'),
    input: z
      .strictObject({
        topic: oneOrMore(topicName, topicAdvice)
          .optional()
          .describe('The topic or topics to read, from the beginning on the first start. Files need none.'),
        ...envelopeSettings,
        time: timeSetting
          .optional()
          .describe("The field with the event's time. The default is the Kafka record's time, and `null` for a file."),
        each: fieldPath
          .optional()
          .describe('An array in each record whose items are the events. `$root.x` reaches outside it.'),
        id: oneOrMore(fieldSetting, 'Name a field, or a list of fields.')
          .optional()
          .describe('What identifies an event. A repeat then counts once, and a changed one replaces the earlier.'),
        version: fieldSetting
          .optional()
          .describe('With `id`: a number or a time. The highest wins, and else the latest record.'),
        deleted: conditionSetting
          .optional()
          .describe('With `id`: a condition. Such an event takes back the earlier one, and needs only the id.'),
        rememberIds: durationSetting
          .optional()
          .describe('With `id`: for how much event time an id is kept. By default it is kept for good.'),
        lateness: durationSetting
          .optional()
          .describe(
            'For experiments: for how much stream time an outcome waits for a late exposure, `30d` by default.',
          ),
        quietAfter: durationSetting
          .optional()
          .describe(
            'For experiments: after how long with no record a partition stops holding back stream time, `10s` by default.',
          ),
      })
      .superRefine(checkEnvelope)
      .overwrite(withEnvelopeDefaults)
      .superRefine((input, context) => {
        for (const name of ['version', 'deleted', 'rememberIds'] as const)
          if (input[name] !== undefined && !input.id)
            context.addIssue({ code: 'custom', path: [name], message: 'Set input.id too.' });
      })
      .prefault({})
      .describe('Where events come from.'),
    output: z
      .strictObject({
        topic: topicName
          .optional()
          .describe('The topic for predictions, `<name>.predictions` by default. It may exist already.'),
        rejects: topicName.optional().describe('The topic for rejected events, `<name>.rejects` by default.'),
        compression: z
          .enum(['none', 'snappy', 'lz4', 'gzip'])
          .default('none')
          .describe('How predictions are [compressed](records.md#compression).'),
      })
      .prefault({})
      .describe('Where results go.'),
    models: z
      .record(modelName, modelSettings, 'List the models by name, such as { clicks: { type: beta, value: clicked } }.')
      .refine((models) => Object.keys(models).length > 0, 'List at least one model.')
      .refine((models) => Object.keys(models).length <= MODELS_MAX, `List at most ${MODELS_MAX} models.`)
      .describe('The models, by name.'),
    retired: z
      .array(modelName, 'List the names of models, such as [old-clicks].')
      .default([])
      .describe(
        'Models that were taken out of `models`. Their waiting observations are skipped, and their state stays as it is.',
      ),
    shards: z
      .int('Use a whole number from 1 to 1024.')
      .min(1)
      .max(1024)
      .optional()
      .describe(
        'How many tasks share the keys. It is fixed at the first start: the partition count of the predictions topic if that exists, and else this, or 4.',
      ),
    cacheMb: z
      .number('Use a number of megabytes from 1 to 16384.')
      .min(1)
      .max(16_384)
      .default(64)
      .describe('The state that one worker keeps in memory. The rest is loaded from Redis when it is needed.'),
    kafka: kafkaSettings,
    redis: redisSettings,
    registry: registrySettings,
  },
  'Write a config with a name and models.',
);

export type Config = z.output<typeof shape>;

function canTakeBack(model: Model): boolean {
  return model.retract !== undefined || model.join !== undefined;
}

export const configSchema = shape.superRefine((config, context) => {
  const complain = (path: PropertyKey[], message: string): void => context.addIssue({ code: 'custom', path, message });
  config.retired.forEach((name, i) => {
    if (Object.hasOwn(config.models, name))
      complain(['retired', i], 'Take this model out of either retired or models.');
  });
  const all = Object.values(config.models);
  // Too many models is a mistake of its own, which is not told twice.
  if (all.flatMap(observersOf).length > Math.max(MODELS_MAX, all.length))
    complain(['models'], `Take at most ${MODELS_MAX} observations from an event, over all models.`);
  for (const [name, settings] of Object.entries(config.models))
    if (config.input.id && !canTakeBack(createModel(settings, { retractable: true })))
      complain(
        ['models', name],
        'This model cannot take an event back, which input.id needs. Run it in a pipeline without input.id.',
      );
  const topics = topicsOf(config);
  const written = ownTopics(topics);
  if (new Set(written).size < written.length)
    complain(['output'], `Give these topics different names: ${written.join(', ')}.`);
  if (topics.inputs.some((topic) => written.includes(topic)))
    complain(['input', 'topic'], 'Read a topic that this pipeline does not write.');
});
