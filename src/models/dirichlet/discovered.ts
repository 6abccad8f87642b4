import { type JsonWriter, memberName } from '../../bytes/json-writer.js';
import { LIMITS } from '../../fields/limits.js';
import type { Selection } from '../../fields/selection.js';
import { sum } from '../../math/sum.js';
import { memo } from '../../math/memo.js';
import { assessOutcome } from '../assessment.js';
import { type Assessment, type Estimates, type ModelContext, type PlainModel, textCodec } from '../model.js';
import { priorInForce } from '../settings.js';
import { readCategory } from '../values.js';
import type { Summation } from '../weighted/summation.js';
import { admit, categoryFor, type Counts, countsCodec, discoveredSummation, noCounts } from './counts.js';
import { fitDiscovered, largestFirst } from './fitted.js';
import { estimate, writePrediction } from './posterior.js';
import { type Prior, type Settings, UNIFORM } from './settings.js';

const knownMemberName = memo(memberName);

/** A Dirichlet whose categories each key discovers for itself, and learns of others' only from a fitted prior. */
export class DiscoveredDirichlet implements PlainModel<string, Counts> {
  readonly observationCodec = textCodec;
  readonly statsCodec = countsCodec;
  readonly summation: Summation<string, Counts>;
  readonly fit: typeof fitDiscovered | undefined;
  private readonly prior: Prior;
  /** The alphas of a fitted prior, largest first. */
  private readonly fitted: Map<string, number>;
  /** For a category that the prior does not name. It is taken to be as rare as the rarest that it does. */
  private readonly unnamedAlpha: number;

  constructor(
    private readonly settings: Settings,
    context: ModelContext,
  ) {
    this.summation = discoveredSummation(settings);
    this.fit = settings.prior === 'fit' ? fitDiscovered : undefined;
    this.prior = priorInForce(settings.prior, context, UNIFORM);
    const { alpha } = this.prior;
    this.fitted = new Map(typeof alpha === 'number' ? [] : largestFirst(Object.entries(alpha)));
    this.unnamedAlpha = typeof alpha === 'number' ? alpha : Math.min(...this.fitted.values());
  }

  reader(selection: Selection): () => string {
    const field = selection.field(this.settings.value!);
    return () => readCategory(field);
  }

  empty(): Counts {
    return noCounts(this.settings);
  }

  observe(stats: Counts, name: string): void {
    stats.counts[admit(stats, name, this.settings.other)]!++;
  }

  /** A category that is not predicted yet has the share kept for `other`. Without one it was given no chance to score. */
  assess(stats: Counts, value: string): Assessment | undefined {
    const { other } = this.settings;
    const predicted = this.predicted(stats);
    const name = categoryFor(stats, value, other) ?? value;
    const place = predicted.names.indexOf(predicted.names.includes(name) ? name : (other ?? name));
    return place < 0 ? undefined : assessOutcome(value, this.alphas(predicted), place);
  }

  count({ counts }: Counts): number {
    return sum(counts);
  }

  predict(stats: Counts, json: JsonWriter): void {
    const predicted = this.predicted(stats);
    writePrediction(predicted.names.map(knownMemberName), this.alphas(predicted), json);
  }

  estimates(stats: Counts): Estimates {
    const predicted = this.predicted(stats);
    return estimate(predicted.names, predicted.counts, this.alphas(predicted), this.prior);
  }

  /** The fitted prior's categories, as far as the limit leaves room for them, and all of the key's own. */
  private predicted(stats: Counts): Counts {
    if (this.fitted.size === 0) return stats;
    const own = new Map(stats.names.map((name, i) => [name, stats.counts[i]!]));
    const names: string[] = [];
    let room = LIMITS.categories - own.size;
    for (const name of this.fitted.keys()) if (own.has(name) || room-- > 0) names.push(name);
    for (const name of stats.names) if (!this.fitted.has(name)) names.push(name);
    return { names, counts: names.map((name) => own.get(name) ?? 0) };
  }

  private alphas({ names, counts }: Counts): number[] {
    if (this.fitted.size === 0) return counts.map((count) => count + this.unnamedAlpha);
    return counts.map((count, i) => count + this.priorOf(names[i]!));
  }

  private priorOf(name: string): number {
    return this.fitted.get(name) ?? this.unnamedAlpha;
  }
}
