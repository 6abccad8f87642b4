import type { Fragment } from '../../bytes/fragment.js';
import { BLANK, type JsonWriter, memberName, Template } from '../../bytes/json-writer.js';
import { Reject } from '../../fields/reject.js';
import type { Selection } from '../../fields/selection.js';
import { sum } from '../../math/sum.js';
import { assessOutcome } from '../assessment.js';
import { admit, type Counts, countsCodec, discoveredSummation, noCounts } from '../dirichlet/counts.js';
import { type Assessment, type Estimates, type PlainModel, textCodec } from '../model.js';
import type { Summation } from '../weighted/summation.js';
import { outcomesOf, type Settings } from './settings.js';

/** Logarithms this close, beside their size, are a tie that rounding has broken. */
const TIE = 1e-13;

const RECORD = new Template({
  posterior: { family: 'hypotheses', p: BLANK },
  predictive: { family: 'categorical', p: BLANK },
});
const ALL_RULED_OUT = new Template({ posterior: null, predictive: null });

/** Bayes' rule over a finite set of hypotheses. The statistics count the outcomes, and the rest is done in log space. */
export class HypothesesModel implements PlainModel<string, Counts> {
  readonly observationCodec = textCodec;
  readonly statsCodec = countsCodec;
  readonly summation: Summation<string, Counts>;
  private readonly names: string[];
  private readonly priors: number[];
  private readonly logPriors: number[];
  private readonly members: { hypotheses: Fragment[]; outcomes: Fragment[] };
  /** For each outcome, the chance that each hypothesis gives it. */
  private readonly chances: Map<string, number[]>;
  private readonly logChances: Map<string, number[]>;

  constructor(private readonly settings: Settings) {
    const all = Object.values(settings.hypotheses);
    const outcomes = outcomesOf(settings.hypotheses);
    const totals = all.map(({ p }) => sum(Object.values(p)));
    const priorTotal = sum(all.map(({ prior = 1 }) => prior));
    const chancesOf = (outcome: string): number[] =>
      all.map(({ p }, i) => (Object.hasOwn(p, outcome) ? p[outcome]! / totals[i]! : 0));
    this.names = Object.keys(settings.hypotheses);
    this.priors = all.map(({ prior = 1 }) => prior / priorTotal);
    this.logPriors = this.priors.map(Math.log);
    this.members = { hypotheses: this.names.map(memberName), outcomes: outcomes.map(memberName) };
    this.chances = new Map(outcomes.map((outcome) => [outcome, chancesOf(outcome)]));
    this.logChances = new Map([...this.chances].map(([outcome, chances]) => [outcome, chances.map(Math.log)]));

    const counting: Summation<string, Counts> = discoveredSummation({});
    this.summation = {
      ...counting,
      admit: (sums, outcome): void => {
        this.checkPossible(counting.stats(sums, 1), outcome);
        counting.admit!(sums, outcome);
      },
    };
  }

  reader(selection: Selection): () => string {
    const field = selection.field(this.settings.value!);
    const possible = new Set([...this.chances].flatMap(([outcome, chances]) => (sum(chances) > 0 ? [outcome] : [])));
    return () => {
      const outcome = field.text();
      return possible.has(outcome) ? outcome : field.fail('unknown-category', 'an outcome that some hypothesis allows');
    };
  }

  empty(): Counts {
    return noCounts({});
  }

  observe(stats: Counts, outcome: string): void {
    this.checkPossible(stats, outcome);
    stats.counts[admit(stats, outcome, undefined)]!++;
  }

  assess(stats: Counts, outcome: string): Assessment | undefined {
    const before = this.update(this.logPriors, stats);
    const after = this.update(before, { names: [outcome], counts: [1] });
    if (after.every(isRuledOut)) return undefined;
    const place = [...this.chances.keys()].indexOf(outcome);
    // The hypotheses that allow the outcome may be too unlikely for a double to hold their chance.
    const logLoss = Math.max(...before) - Math.max(...after) + Math.log(sum(weights(before)) / sum(weights(after)));
    const assessment = assessOutcome(outcome, this.average(weights(before)), place);
    assessment.logLoss = logLoss;
    return assessment;
  }

  count({ counts }: Counts): number {
    return sum(counts);
  }

  predict(stats: Counts, json: JsonWriter): void {
    const logs = this.update(this.logPriors, stats);
    if (logs.every(isRuledOut)) return void json.begin(ALL_RULED_OUT);
    const posterior = weights(logs);
    const total = sum(posterior);
    json.begin(RECORD).sharesByName(this.members.hypotheses, posterior, total);
    json.sharesByName(this.members.outcomes, this.average(posterior), total);
  }

  estimates(stats: Counts): Estimates {
    const flat = this.names.map(() => 0);
    return {
      prior: Object.fromEntries(this.names.map((name, i) => [name, this.priors[i]])),
      mle: this.count(stats) > 0 ? this.best(this.update(flat, stats)) : null,
      map: this.best(this.update(this.logPriors, stats)),
      mean: null,
    };
  }

  /** Adds each hypothesis's log likelihood. An outcome that none names is left from an earlier config. */
  private update(logWeights: number[], { names, counts }: Counts): number[] {
    const logs = logWeights.slice();
    for (let k = 0; k < names.length; k++) {
      if (counts[k] === 0) continue;
      const logChances = this.logChances.get(names[k]!);
      for (let i = 0; i < logs.length; i++) logs[i]! += counts[k]! * (logChances?.[i] ?? -Infinity);
    }
    return logs;
  }

  private average(posterior: number[]): number[] {
    const outcomes: number[] = [];
    for (const chances of this.chances.values()) {
      let total = 0;
      for (let i = 0; i < chances.length; i++) total += posterior[i]! * chances[i]!;
      outcomes.push(total);
    }
    return outcomes;
  }

  /** Null for a tie. */
  private best(logs: number[]): string | null {
    const top = Math.max(...logs);
    const leaders = this.names.filter((_, i) => top - logs[i]! <= TIE * Math.abs(top));
    return leaders.length === 1 ? leaders[0]! : null;
  }

  private checkPossible(stats: Counts, outcome: string): void {
    const logChances = this.logChances.get(outcome) ?? [];
    const logs = this.update(this.logPriors, stats);
    if (logChances.some((logChance, i) => !isRuledOut(logChance + logs[i]!))) return;
    throw new Reject(
      'unknown-category',
      `"${outcome}" is ruled out by every hypothesis that this key's earlier outcomes left; add one that allows them all`,
    );
  }
}

function isRuledOut(logWeight: number): boolean {
  return logWeight === -Infinity;
}

/** In proportion to the exponentials, with 1 for the largest. */
function weights(logs: number[]): number[] {
  const top = Math.max(...logs);
  return logs.map((log) => Math.exp(log - top));
}
