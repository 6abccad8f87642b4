import { z } from 'zod';
import { SnapshotReader } from '../../pipeline/snapshots.js';
import { ask, type Origin, readQuestion } from '../../questions/ask.js';
import { modelAndKey } from '../../questions/model-and-key.js';
import { timeOf } from '../../questions/at.js';
import { type Feed, feedOf } from '../feed.js';
import { history, POINTS_MAX } from '../history.js';
import { leaderboard } from '../leaderboard.js';
import { modelSummaries } from '../model-summaries.js';
import { scanPacer } from '../pacing.js';
import { Refusal } from '../refusal.js';
import * as replies from '../replies.js';
import { answers, type App, type Site, wholeNumber } from './shared.js';

const RANKS_MAX = 10_000;
/** Ranks are worked out this many at a time, so that neighbouring pages come from one scan. */
const RANKS_STEP = 1000;

const ofModel = z.object({ model: z.string() });
const ofKey = ofModel.extend({ key: z.string().describe('Percent-encoded.') });
const at = z.string().optional().describe('Lets a model with a half-life fade until this time, or `now`.');
/** URL parsers drop the keys `.` and `..` from a path, so those are asked for as `/models/rate/-/history?key=..`. */
const keyOverride = z.object({
  key: z.string().optional().describe('Overrides the key in the path, where `.` and `..` cannot stand.'),
});

const board = z.object({
  sort: z
    .string()
    .default('key')
    .describe('A member of the snapshot, `lower` or `upper`. A minus puts the highest first.'),
  minN: wholeNumber(0).default(0).describe('Leaves out keys with fewer observations.'),
  q: z.string().optional().describe('Text that the key or the label must hold.'),
  limit: wholeNumber(0, RANKS_MAX).default(RANKS_STEP),
  offset: wholeNumber(0, RANKS_MAX).default(0),
  at,
});

const questions = keyOverride.extend({
  count: wholeNumber(0).optional().describe('The chance of exactly, at least and at most this many.'),
  in: wholeNumber(1).optional().describe('The tries or events that `count` is over.'),
  above: z.coerce.number('Use a number.').optional().describe('The chance that the true rate or mean is above this.'),
  aboveKey: z.string().optional().describe("The chance that it is above this other key's."),
  against: z.string().optional().describe('An opponent as `model/key`, for the chance of a success by log5.'),
  category: z.string().optional().describe('The category that the questions are about.'),
  at,
});

export function modelRoutes(app: App, { feeds, scans }: Site): void {
  app.get('/models', { schema: { summary: 'Every model', response: answers(z.array(replies.modelSummary)) } }, () =>
    modelSummaries(feeds),
  );

  app.get(
    '/models/:model',
    {
      schema: {
        summary: "A leaderboard of a model's keys. X-Total-Count says how many match.",
        ...{ params: ofModel, querystring: board, response: answers(z.array(replies.snapshot)) },
      },
    },
    async ({ params: { model }, query: { offset, limit, ...query } }, reply) => {
      const feed = feedOf(feeds, model);
      if (offset + limit > RANKS_MAX)
        throw new Refusal(400, `Pages end at rank ${RANKS_MAX}. Narrow the list with q or minN, or turn sort around.`);
      const ranks = RANKS_STEP * Math.ceil((offset + limit || 1) / RANKS_STEP);
      const { rows, total } = await scans.answer(reply, ['board', model, query, ranks], (signal) =>
        leaderboard(feed, model, { ...query, atMs: timeOf(query), limit: ranks }, signal),
      );
      // The rows are JSON already.
      const json = `[${rows.slice(offset, offset + limit).join()}]`;
      return reply
        .header('x-total-count', total)
        .type('application/json')
        .send(json as never);
    },
  );

  app.get(
    '/models/:model/:key',
    {
      schema: {
        summary: "One key's snapshot",
        ...{ params: ofKey, querystring: keyOverride.extend({ at }), response: answers(replies.snapshot) },
      },
    },
    async ({ params: { model, key }, query }) => {
      const { store, config } = feedOf(feeds, model);
      return (await SnapshotReader.open(store, config, model, timeOf(query))).one(query.key ?? key);
    },
  );

  app.get(
    '/models/:model/:key/history',
    {
      schema: {
        summary: `At most ${POINTS_MAX} of a key's past records, oldest first`,
        ...{ params: ofKey, querystring: keyOverride, response: answers(z.array(replies.prediction)) },
      },
    },
    ({ params: { model, key: inPath }, query: { key = inPath } }, reply) =>
      scans.answer(reply, ['history', model, key], () => history(feedOf(feeds, model), model, key)),
  );

  app.post(
    '/models/:model/:key/predict',
    {
      schema: {
        summary: "One key's forecast, given the part of an event in the body",
        ...{ params: ofKey, querystring: questions, response: answers(replies.forecast) },
        body: z.looseObject({}),
      },
      // The body stays text, for the reader of events to check: JSON.parse would lose the digits of a long key.
      validatorCompiler: (route) => (route.httpPart === 'body' ? () => true : app.validatorCompiler!(route)),
    },
    async ({ params: { model, key: inPath }, query: { key = inPath, against: opponent, ...query }, body }, reply) => {
      const feed = feedOf(feeds, model);
      const { config } = feed;
      const against = opponent === undefined ? undefined : modelAndKey(opponent);
      if (opponent !== undefined && !(against && Object.hasOwn(config.models, against.model)))
        throw new Refusal(400, 'against: name a model of this pipeline and one of its keys, as model/key.');
      const given = (body as unknown as string | undefined) || '{}';
      const question = readQuestion(config, model, key, { ...query, against, given });
      const answer = async (): Promise<replies.Forecast> => ({ ...(await ask(question, pacedOrigin(feed))) });
      // The pooled rate that `against` needs is over every key.
      return against ? scans.answer(reply, ['predict', model, key, against, query, given], answer) : answer();
    },
  );
}

function pacedOrigin({ store, config }: Feed): Origin {
  return {
    async snapshots(model, atMs) {
      const reader = await SnapshotReader.open(store, config, model, atMs);
      return { learned: (key) => reader.learned(key), all: () => scanPacer.over(reader.all()) };
    },
  };
}
