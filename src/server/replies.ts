// What the routes answer. These schemas give the types, and the OpenAPI document.
import { z } from 'zod';

const count = z.number().int();
const timeMs = z.number().describe('Epoch milliseconds.');
const distribution = z.looseObject({ family: z.string() }).nullish();

export const prediction = z
  .looseObject({
    model: z.string(),
    key: z.string(),
    generation: count.optional(),
    seq: count,
    time: timeMs.nullable(),
    n: z.number(),
    posterior: distribution,
    predictive: distribution,
    observed: z.looseObject({ value: z.unknown(), logLoss: z.number().nullable(), tail: z.number() }).nullish(),
  })
  .describe('A record of the predictions topic. Its other members depend on the model.');

export const snapshot = prediction
  .extend({
    label: z.string().nullable(),
    prior: z.unknown(),
    mle: z.unknown(),
    map: z.unknown(),
    mean: z.number().nullable(),
  })
  .describe("A key's latest record, with its label and estimates. A key never seen has the prior, and seq 0.");

export const modelSummary = z.object({
  name: z.string(),
  type: z.string(),
  pipeline: z.string(),
  keys: count,
  updates: count.describe('The observations that have been applied, or taken back.'),
  level: z.number().describe('Of the intervals.'),
  scored: z.boolean(),
  onlyKey: z.string().nullable().describe('The one key of a model that has no key setting.'),
  halfLifeMs: z.number().nullable(),
  credit: z.string().nullable().describe("Whose data it learns from, in the demo's examples."),
});

export const forecast = z
  .looseObject({
    model: z.string(),
    key: z.string(),
    label: z.string().nullable(),
    n: z.number(),
    predictive: distribution,
    observed: prediction.shape.observed,
  })
  .describe('As `credence predict` prints it.');

export const calibration = z.object({
  model: z.string(),
  over: z.string().describe('Which events were scored, in words.'),
  since: timeMs,
  n: count,
  unscored: count,
  logLoss: z.number().nullable(),
  brier: z.number().optional(),
  reliability: z
    .array(
      z.object({
        from: z.number(),
        to: z.number(),
        n: z.number(),
        predicted: z.number().nullable(),
        observed: z.number().nullable(),
      }),
    )
    .optional(),
  pit: z.array(z.number()).optional(),
  coverage: z.record(z.string(), z.number()).optional(),
});

export const health = z.object({
  status: z.enum(['ok', 'failing']),
  problems: z.array(z.string()),
});

export const reject = z.object({
  topic: z.string(),
  partition: count,
  offset: count,
  model: z.string().nullable(),
  reason: z.string(),
  message: z.string(),
  event: z.string().nullable(),
});

export const status = health.extend({
  time: timeMs,
  pipelines: z.array(z.string()),
  updates: count.nullable().describe('Of all models and workers. This and what follows are null in an outage.'),
  rejected: count.nullable(),
  rates: z
    .object({ updates: z.number(), rejects: z.number() })
    .nullable()
    .describe('For each second since an earlier request for the status. Null if there was none in the last minute.'),
  lag: z.object({ route: count, resolve: count, learn: count }).nullable().describe('Kafka records yet to be read.'),
  rejects: z.record(z.string(), count).describe('Counts by reason.'),
  recentRejects: z.array(reject).describe('The newest first.'),
});

export const failure = z.object({ statusCode: count, error: z.string(), message: z.string() });

export type Prediction = z.infer<typeof prediction>;
export type Snapshot = z.infer<typeof snapshot>;
export type ModelSummary = z.infer<typeof modelSummary>;
export type Forecast = z.infer<typeof forecast>;
export type Calibration = z.infer<typeof calibration>;
export type Health = z.infer<typeof health>;
export type Reject = z.infer<typeof reject>;
export type Status = z.infer<typeof status>;
export type Failure = z.infer<typeof failure>;

/**
 * The data of each event of `/stream`, by its name. A `snapshot` comes for each key, then `ready`, then the others.
 * With `snapshots=false` it begins at `ready`. `key` may be repeated.
 */
export interface StreamEvents {
  snapshot: Snapshot;
  /** `complete` is false if there were more keys, or more missed updates, than a stream begins with. */
  ready: { snapshots: number; complete: boolean };
  update: Prediction;
  erased: { model: string; key: string };
  /** Why the server ends the stream. Connecting again leaves no gap. */
  end: { message: string };
}
