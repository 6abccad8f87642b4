import { BLANK, type JsonWriter, memberName, Template } from '../../bytes/json-writer.js';
import type { Selection } from '../../fields/selection.js';
import { sum } from '../../math/sum.js';
import { memo } from '../../math/memo.js';
import { assessOutcome } from '../assessment.js';
import type { Assessment, Estimates, Model, Study } from '../model.js';
import { assessRow, targetWeights } from './complete.js';
import { countEvent, hasNewState, rowOf, uncountEvent } from './counting.js';
import { keepRow } from './kept-rows.js';
import { Prior } from './prior.js';
import { Questions } from './question.js';
import type { Settings } from './settings.js';
import { showNetwork } from './snapshot.js';
import { emptyStats, namesCodec, type NetworkStats, statsCodec } from './stats.js';
import { structureStudy } from './study.js';
import { nameOfEvent, numbered, placeOf, readState, type Variable, variablesOf } from './variables.js';

const knownMemberName = memo(memberName);
const NO_PREDICTIVE = new Template({ predictive: null });

/** A discrete Bayesian network. An observation is the state of each variable. */
export class Network implements Model<string[], NetworkStats> {
  readonly observationCodec = namesCodec;
  readonly statsCodec = statsCodec;
  readonly keepsDecoded = true;
  readonly conditional: Questions;
  readonly study: Study<NetworkStats> | undefined;
  /** Only for a given graph, since a search cannot unsee a row. */
  readonly retract: ((stats: NetworkStats, names: string[]) => void) | undefined;
  private readonly variables: Variable[];
  private readonly prior: Prior;
  private readonly target: number | undefined;
  private readonly posterior: Template;
  private readonly predictive: Template;

  constructor(private readonly settings: Settings) {
    const { parents, target } = settings;
    const variables = variablesOf(settings);
    this.variables = variables;
    this.prior = new Prior(settings, variables);
    this.target = target === undefined ? undefined : placeOf(variables, target);
    this.conditional = new Questions(variables, this.prior, this.target);
    if (parents === 'learn') this.study = structureStudy(settings, variables);
    else this.retract = (stats, names): void => uncountEvent(stats, names, variables);
    this.posterior = new Template({ posterior: { family: 'network', variables: variables.length, arcs: BLANK } });
    this.predictive = new Template({
      predictive: target === undefined ? { family: 'joint' } : { family: 'categorical', variable: target, p: BLANK },
    });
  }

  reader(selection: Selection): () => string[] {
    const { variables } = this;
    const fields = variables.map(({ field }) => selection.field(field));
    return () => fields.map((field, i) => readState(field, variables[i]!));
  }

  empty(): NetworkStats {
    const { parents, required } = this.settings;
    return emptyStats(
      this.variables.map(({ states = [] }) => states),
      numbered(this.variables, parents === 'learn' ? required : parents),
    );
  }

  observe(stats: NetworkStats, names: string[]): void {
    countEvent(stats, names, this.variables);
    if (this.study) keepRow(stats.kept, stats.latest, stats.n, this.settings.keep);
  }

  /** An event with a state that is new to the key was given no chance, and so has no score. */
  assess(stats: NetworkStats, names: string[]): Assessment | undefined {
    const { prior, target } = this;
    const row = rowOf(stats, names);
    if (hasNewState(stats, row)) return undefined;
    if (target === undefined) return assessRow(stats, prior, row, nameOfEvent(names));
    const weights = targetWeights(stats, prior, row, target);
    return weights[row[target]!] ? assessOutcome(names[target]!, weights, row[target]!) : undefined;
  }

  count({ n }: NetworkStats): number {
    return n;
  }

  predict(stats: NetworkStats, json: JsonWriter): void {
    const { states, tables, latest } = stats;
    const { target } = this;
    let arcs = 0;
    for (let child = 0; child < states.length; child++) arcs += tables[child]!.parents.length;
    json.begin(this.posterior).number(arcs);
    if (target === undefined) json.begin(this.predictive);
    else {
      const weights = latest.length > 0 ? targetWeights(stats, this.prior, latest, target) : [];
      const total = sum(weights);
      if (total > 0) json.begin(this.predictive).sharesByName(states[target]!.map(knownMemberName), weights, total);
      else json.begin(NO_PREDICTIVE);
    }
  }

  estimates(stats: NetworkStats): Estimates {
    const { alpha, tables, weight } = this.settings.prior;
    const prior = tables ? { alpha, weight } : { alpha };
    return { prior, mean: null, ...this.latestGiven(stats), ...showNetwork(stats, this.variables, this.prior) };
  }

  /** What the target's predictive rests on. */
  private latestGiven({ states, latest }: NetworkStats): object {
    if (this.target === undefined || latest.length === 0) return {};
    const entries = this.variables.map(({ name }, i) => [name, states[i]![latest[i]!]] as const);
    return { given: Object.fromEntries(entries.toSpliced(this.target, 1)) };
  }
}
