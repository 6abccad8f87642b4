import { type Plan, type PlannedModel, stampOf } from './plan/plan.js';
import type { Runtime } from './ports/runtime.js';
import { KeyState } from './stages/key-state.js';
import { orderRecord } from './stages/observations.js';
import { StoredModel } from './stored-model.js';

/** A fit along the way reads no more than this many keys, or different statistics. Keys come in the order of a hash. */
const SAMPLE = { keys: 200_000, rows: 10_000 };
const WHOLE = { keys: Infinity, rows: Infinity };

const STEP_MAX = 20_000;
const UPDATES_PER_KEY_READ = 5;

/** After how many updates a prior is next fitted. The steps grow, so that fitting costs a bounded amount for each event. */
export function nextRefit(updates: number, keys: number): number {
  return updates + Math.max(1, Math.min(Math.ceil(updates / 4), Math.max(STEP_MAX, UPDATES_PER_KEY_READ * keys)));
}

export function fittedModels({ models }: Plan): PlannedModel[] {
  return models.filter(({ model }) => model.fit);
}

/** How far a model has come, by what its shards have committed. */
export interface FitStanding {
  updates: number;
  keys: number;
  /** The lowest version of the prior that any shard has. */
  version: number;
}

/** Fits one model's prior to the keys of all shards, and sends it to each of them. */
export class Refitter {
  constructor(
    private readonly plan: Plan,
    private readonly planned: PlannedModel,
    private readonly runtime: Pick<Runtime, 'log' | 'store'>,
  ) {}

  async standing(): Promise<FitStanding> {
    const all = await (await this.open()).holdings();
    const holdings = all.filter((holding) => holding?.generation === this.planned.generation);
    const total = (measure: 'updates' | 'keys'): number =>
      holdings.reduce((sum, holding) => sum + holding![measure], 0);
    return {
      updates: total('updates'),
      keys: total('keys'),
      version: Math.min(...holdings.map((holding) => holding!.fitted?.version ?? 0)),
    };
  }

  /** It sends nothing if there are too few keys to fit. */
  async refit(version: number, keys: 'sample' | 'all'): Promise<void> {
    const { plan, planned, runtime } = this;
    const rows = await this.rows(keys === 'all' ? WHOLE : SAMPLE);
    // A key whose events were all taken back is none of the clean stream's.
    const prior = planned.model.fit!(rows.filter(({ stats }) => planned.model.count(stats) > 0));
    if (prior === undefined) return;
    const order = orderRecord({ type: 'prior', model: stampOf(planned), version, prior });
    const shards = plan.sources.filter(({ topic }) => topic === plan.topics.observations);
    await Promise.all(shards.map((shard) => runtime.log.append(shard, order)));
  }

  /** Most keys of a large model share their statistics with others, so each distinct value is decoded once. */
  private async rows(limit: typeof SAMPLE): Promise<{ stats: unknown; keys: number }[]> {
    const { name, generation, model } = this.planned;
    const state = new KeyState(name, generation, model);
    const rows = new Map<string, { stats: unknown; keys: number }>();
    let keys = 0;
    for await (const { holding, entries } of (await this.open()).scan()) {
      for (const { value } of holding?.generation === generation ? entries : []) {
        const encoded = value.bytes.toString('latin1', state.statsStart(value), value.end);
        if (!rows.has(encoded)) rows.set(encoded, { stats: state.read(value).stats, keys: 0 });
        rows.get(encoded)!.keys++;
        if (++keys >= limit.keys || rows.size >= limit.rows) return [...rows.values()];
      }
    }
    return [...rows.values()];
  }

  private open(): Promise<StoredModel> {
    return StoredModel.open(this.runtime.store, this.planned.name, this.planned.definition);
  }
}
