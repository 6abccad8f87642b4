import { isResolved } from '../../config/topics.js';
import { LIMITS } from '../../fields/limits.js';
import { asReject } from '../../fields/reject.js';
import type { Selection } from '../../fields/selection.js';
import type { Codec, Model } from '../../models/model.js';
import { toJoin } from '../join/join-router.js';
import type { SourceTimes } from '../join/source-times.js';
import type { Plan, PlannedModel } from '../plan/plan.js';
import { claimCodec } from './claims.js';
import type { EventFacts } from './event-facts.js';
import { Extractor, NONE } from './extractor.js';
import { Observation } from './observations.js';
import type { ShardWriter } from './shard-writer.js';

/** Sends on what one model takes from the current event, which is the record's `item`th, or throws a Reject. */
export type Router = (offset: number, item: number) => void;

/** What the routers of one input partition share. */
export interface Routing {
  plan: Plan;
  selection: Selection;
  facts: EventFacts;
  times: SourceTimes;
  /** To the shards of each stage. */
  learn: ShardWriter;
  resolve: ShardWriter | undefined;
}

export function router(planned: PlannedModel, routing: Routing): Router {
  const { plan, selection, facts, learn, resolve } = routing;
  const { config } = plan;
  const { model } = planned;
  if (model.join && isResolved(config, model)) return toJoin(planned, model.join, routing);
  const extractor = new Extractor(planned.settings, selection);
  const isClock = planned.settings.halfLife !== undefined || config.input.rememberIds !== undefined;
  const readTime = isClock ? (): number => facts.clockTimeMs() : (): number => facts.timeMs();
  // Ids are forgotten by the times of all events, also of those that this model takes nothing from.
  const readIdleTime = config.input.rememberIds === undefined ? (): number => NaN : (): number => orNone(readTime);
  return config.input.id
    ? toResolve(extractor, readTime, readIdleTime, facts, resolve!.sender(planned, claimCodec(model.observationCodec)))
    : toLearn(extractor, readTime, learn.sender(planned, extractedCodec(model)));
}

/** Where a join's every event is a unit, there is nothing to wait for. */
function extractedCodec({ join, observationCodec }: Model): Pick<Codec<unknown>, 'write'> {
  return join ? { write: (fact, out) => observationCodec.write(join.alone(fact), out) } : observationCodec;
}

function orNone(readTime: () => number): number {
  try {
    return readTime();
  } catch (error) {
    asReject(error);
    return NaN;
  }
}

function toLearn(extractor: Extractor, readTime: () => number, send: (observation: Observation) => void): Router {
  return (offset, item) => {
    const observations = extractor.extract();
    for (let i = 0; i < observations.length; i++) {
      const observation = observations[i]!;
      observation.timeMs = readTime();
      observation.offset = offset;
      observation.index = item * LIMITS.observations + i;
      send(observation);
    }
  };
}

/** An event that contributes nothing is sent too, since an earlier version of it may have. */
function toResolve(
  extractor: Extractor,
  readTime: () => number,
  readIdleTime: () => number,
  facts: EventFacts,
  send: (observation: Observation) => void,
): Router {
  const entry = new Observation();
  return (offset, item) => {
    const isDeleted = facts.isDeleted();
    const observations = isDeleted ? NONE : extractor.extract();
    try {
      entry.key = facts.id();
    } catch (error) {
      // With no id it corrects nothing, so it is none of this model's business.
      if (asReject(error).reason === 'missing-field' && observations.length === 0 && !isDeleted) return;
      throw error;
    }
    entry.value = { version: facts.version(isDeleted), recordTimeMs: facts.recordTimeMs, observations };
    entry.timeMs = observations.length > 0 ? readTime() : readIdleTime();
    entry.offset = offset;
    entry.index = item;
    send(entry);
  };
}
