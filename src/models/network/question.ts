import { type Field, Kind } from '../../fields/field.js';
import { asReject, Reject } from '../../fields/reject.js';
import type { Selection } from '../../fields/selection.js';
import { assessOutcome } from '../assessment.js';
import type { Assessment, Conditional } from '../model.js';
import { assessRow } from './complete.js';
import { cellsOf, forEachCombination } from './inference/factor.js';
import { type Evidence, infer } from './inference/infer.js';
import { NETWORK_LIMITS } from './limits.js';
import type { Prior } from './prior.js';
import type { NetworkStats } from './stats.js';
import { byName, listOf, nameOfEvent, placeOf, readState, type Variable } from './variables.js';

interface Question {
  /** The state of each variable that is given. */
  names: (string | undefined)[];
  /** The variables that `$ask` lists. */
  asked: number[] | undefined;
}

type Answer = ReturnType<Conditional<NetworkStats>['answer']>;

/** Answers `predict`: the chances of the variables that are left out, given the others. */
export class Questions implements Conditional<NetworkStats, Question> {
  constructor(
    private readonly variables: readonly Variable[],
    private readonly prior: Prior,
    private readonly target: number | undefined,
  ) {}

  reader(selection: Selection): () => Question {
    const fields = this.variables.map(({ field }) => selection.field(field));
    const ask = selection.field('$ask');
    return () => {
      const names = fields.map((field, i) =>
        field.kind === Kind.Missing ? undefined : readState(field, this.variables[i]!),
      );
      return { names, asked: ask.kind === Kind.Missing ? undefined : this.readAsked(ask, names) };
    };
  }

  answer(stats: NetworkStats, { names, asked }: Question): Answer {
    if (stats.states.some(({ length }) => length === 0)) return { predictive: null };
    const evidence = names.map((name, variable) => this.stateOf(stats, variable, name));
    if (asked) return { predictive: this.marginals(stats, evidence, asked, asked.length > 1) };
    const open = [...names.keys()].filter((variable) => names[variable] === undefined);
    if (this.target !== undefined) return this.aboutTarget(stats, evidence, this.target, open);
    const predictive = this.marginals(stats, evidence, open);
    if (open.length > 0) return { predictive };
    const assessment = assessRow(stats, this.prior, evidence as number[], nameOfEvent(names as string[]));
    return { predictive, observed: shown(assessment) };
  }

  private readAsked(field: Field, names: Question['names']): number[] {
    const listed: unknown = field.kind === Kind.Nested ? JSON.parse(field.toString()) : [field.text()];
    const asked = Array.isArray(listed) ? listed.map((name) => placeOf(this.variables, String(name))) : [];
    if (asked.length > 0 && asked.every((at) => at >= 0 && names[at] === undefined)) return [...new Set(asked)];
    const open = this.variables.filter((_, i) => names[i] === undefined).map(({ name }) => name);
    return field.fail('out-of-range', `a list of variables that are not given, from: ${listOf(open)}`);
  }

  private stateOf({ states }: NetworkStats, variable: number, name: string | undefined): number | undefined {
    if (name === undefined) return undefined;
    const known = states[variable]!;
    if (known.includes(name)) return known.indexOf(name);
    throw new Reject(
      'unknown-category',
      `${this.variables[variable]!.name} has never been "${name}" for this key; use one of: ${listOf(known)}`,
    );
  }

  private marginals(
    stats: NetworkStats,
    evidence: Evidence,
    asked: number[],
    isJoint = false,
  ): { family: string; p: object; joint?: object[]; chanceOfGiven: number } {
    const { states } = stats;
    const sizes = states.map(({ length }) => length);
    if (isJoint && cellsOf(asked, sizes) > NETWORK_LIMITS.jointCells)
      throw new Reject('over-limit', `$ask makes more than ${NETWORK_LIMITS.jointCells} combinations; list fewer`);
    const groups = [isJoint ? asked : [], ...asked.map((variable) => [variable])];
    const [together, ...alone] = infer(stats, this.prior, evidence, groups);
    const names = asked.map((variable) => this.variables[variable]!.name);
    const p = asked.map((variable, i) => byName(states[variable]!, alone[i]!.chances));
    const joint: object[] = [];
    const row: number[] = [];
    forEachCombination(groups[0]!, sizes, row, (cell) => {
      const combination = groups[0]!.map((variable) => states[variable]![row[variable]!]);
      joint.push({ states: byName(names, combination), p: together!.chances[cell] });
    });
    const { chanceOfEvidence: chanceOfGiven } = together!;
    return { family: 'marginals', p: byName(names, p), ...(isJoint && { joint }), chanceOfGiven };
  }

  private aboutTarget(stats: NetworkStats, evidence: Evidence, target: number, open: number[]): Answer {
    const { chances } = infer(stats, this.prior, evidence.with(target, undefined), [[target]])[0]!;
    const states = stats.states[target]!;
    const others = open.filter((variable) => variable !== target);
    const predictive = {
      family: 'categorical',
      variable: this.variables[target]!.name,
      p: byName(states, chances),
      ...(others.length > 0 && { others: this.ifFeasible(stats, evidence, others) }),
    };
    const state = evidence[target];
    if (state === undefined) return { predictive };
    return { predictive, observed: chances[state] ? shown(assessOutcome(states[state]!, chances, state)) : null };
  }

  /** The target is what was asked for, so it is not refused on account of the rest. */
  private ifFeasible(stats: NetworkStats, evidence: Evidence, others: number[]): object | null {
    try {
      return this.marginals(stats, evidence, others).p;
    } catch (error) {
      asReject(error);
      return null;
    }
  }
}

function shown(assessment: Assessment | undefined): object | null {
  return assessment ? { value: assessment.value, logLoss: assessment.logLoss, tail: assessment.tail } : null;
}
