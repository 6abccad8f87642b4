import { Comparison } from './comparison.js';
import type { Design, Measure } from './design.js';
import type { Decision } from './result.js';
import { MISMATCH_AT, sampleRatioPValue } from './sample-ratio.js';
import { type Arm, firstVerdictOf, type Phase, unitsOf } from './stats.js';

/** One look at a phase. */
export class Review {
  /** The control comes first. An arm that was not planned is left out once all its units have been taken back. */
  readonly arms: Arm[];
  private knownPValue: number | undefined;

  constructor(
    private readonly phase: Phase,
    private readonly design: Design,
  ) {
    this.arms = design.sharesOf(phase.name) ? phase.arms : phase.arms.filter((arm, i) => i === 0 || unitsOf(arm) > 0);
  }

  get pValue(): number {
    return (this.knownPValue ??= sampleRatioPValue(this.arms, this.design.sharesOf(this.phase.name)));
  }

  get isBlocked(): boolean {
    return this.pValue <= MISMATCH_AT;
  }

  /** The arm at this place against the control. It is the same object for as long as all that it rests on is. */
  compare(place: number, measure: Measure): Comparison {
    const { index, lastComparisons } = measure;
    const control = this.arms[0]!.cells[index]!.matured.summary;
    const arm = this.arms[place]!.cells[index]!.matured.summary;
    const challengers = this.arms.length - 1;
    const last = lastComparisons[place - 1];
    if (last?.control === control && last.arm === arm && last.challengers === challengers) return last;
    return (lastComparisons[place - 1] = new Comparison(control, arm, measure, challengers));
  }

  /** Notes each verdict that is reached for the first time. The note stays, whatever becomes of the verdict. */
  noteVerdicts(timeMs: number): void {
    for (let i = 1; i < this.arms.length; i++) {
      const arm = this.arms[i]!;
      for (const measure of this.design.measures) {
        const cell = arm.cells[measure.index]!;
        if (cell.firstVerdict) continue;
        const comparison = this.compare(i, measure);
        const verdict = comparison.verdict();
        if (verdict !== 'undecided' && !this.isBlocked)
          cell.firstVerdict = firstVerdictOf(verdict, timeMs, comparison.units);
      }
    }
  }

  /** What the comparisons of the arm at this place come to. */
  decide(place: number): Decision {
    if (this.isBlocked) return 'blocked';
    let gains = false;
    let loses = false;
    let isLevel = true;
    let isSafe = true;
    for (const measure of this.design.measures) {
      const { metric } = measure;
      const comparison = this.compare(place, measure);
      const verdict = comparison.verdict();
      if (metric.guardrail) {
        if (verdict === 'worse') return 'drop';
        isSafe &&= comparison.isSafe();
      } else {
        gains ||= verdict === 'better';
        loses ||= verdict === 'worse';
        isLevel &&= verdict === 'equivalent';
      }
    }
    if (loses) return gains ? 'mixed' : 'drop';
    if (!isSafe) return 'wait';
    return gains ? 'ship' : isLevel ? 'either' : 'wait';
  }
}
