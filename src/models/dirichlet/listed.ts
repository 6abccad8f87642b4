import type { Fragment } from '../../bytes/fragment.js';
import { type JsonWriter, memberName } from '../../bytes/json-writer.js';
import type { Selection } from '../../fields/selection.js';
import { sum } from '../../math/sum.js';
import { assessOutcome } from '../assessment.js';
import type { Assessment, Codec, Estimates, ModelContext, PlainModel } from '../model.js';
import { priorInForce } from '../settings.js';
import type { Summation } from '../weighted/summation.js';
import { listedSummation } from './counts.js';
import { fitListed } from './fitted.js';
import { estimate, writePrediction } from './posterior.js';
import { listedCategories, type Prior, type Settings, UNIFORM } from './settings.js';

const SHOWN_CATEGORIES_MAX = 20;

/** A Dirichlet over listed categories. An observation is a category's place in the list, and the statistics are counts. */
export class ListedDirichlet implements PlainModel<number, number[]> {
  readonly observationCodec: Codec<number> = {
    write: (place, out) => out.varint(place),
    read: (from) => from.varint(),
  };
  readonly statsCodec: Codec<number[]> = {
    write: (counts, out) => {
      for (let i = 0; i < counts.length; i++) out.number(counts[i]!);
    },
    read: (from) => {
      const counts = this.empty();
      for (let i = 0; i < counts.length; i++) counts[i] = from.number();
      return counts;
    },
  };
  readonly summation: Summation<number, number[]>;
  readonly fit: PlainModel<number, number[]>['fit'];
  private readonly prior: Prior;
  private readonly names: string[];
  private readonly members: Fragment[];
  private readonly priors: number[];
  private readonly zeros: number[];

  constructor(
    private readonly settings: Settings,
    context: ModelContext,
  ) {
    this.prior = priorInForce(settings.prior, context, UNIFORM);
    const { alpha } = this.prior;
    this.names = listedCategories(settings);
    this.zeros = Array.from(this.names, () => 0);
    this.summation = listedSummation(this.names.length);
    this.fit = settings.prior === 'fit' ? (rows): unknown => fitListed(this.names, rows) : undefined;
    this.members = this.names.map(memberName);
    this.priors = this.names.map((name, i) =>
      typeof alpha === 'number' ? alpha : Array.isArray(alpha) ? alpha[i]! : alpha[name]!,
    );
  }

  reader(selection: Selection): () => number {
    const { value, other } = this.settings;
    const field = selection.field(value!);
    const places = new Map(this.names.map((name, place) => [name, place]));
    const otherPlace = other === undefined ? undefined : places.get(other);
    const listed = this.names.length <= SHOWN_CATEGORIES_MAX ? this.names.join(', ') : 'the listed categories';
    const needed = `one of ${listed} (or set other, to count the rest together)`;
    return () => places.get(field.text()) ?? otherPlace ?? field.fail('unknown-category', needed);
  }

  empty(): number[] {
    return this.zeros.slice();
  }

  observe(counts: number[], place: number): void {
    counts[place]!++;
  }

  assess(counts: number[], place: number): Assessment {
    return assessOutcome(this.names[place]!, this.alphas(counts), place);
  }

  count(counts: number[]): number {
    return sum(counts);
  }

  predict(counts: number[], json: JsonWriter): void {
    writePrediction(this.members, this.alphas(counts), json);
  }

  estimates(counts: number[]): Estimates {
    return estimate(this.names, counts, this.alphas(counts), this.prior);
  }

  private alphas(counts: number[]): number[] {
    const alphas = this.priors.slice();
    for (let i = 0; i < alphas.length; i++) alphas[i]! += counts[i]!;
    return alphas;
  }
}
