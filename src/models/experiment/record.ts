import { Fragment } from '../../bytes/fragment.js';
import { BLANK, type JsonWriter, memberName, Template } from '../../bytes/json-writer.js';
import { Passage } from '../../bytes/passage.js';
import type { Interval } from '../../math/interval.js';
import { memo } from '../../math/memo.js';
import { type Beliefs, beliefsOf, NO_CONTEST } from './beliefs.js';
import type { Comparison } from './comparison.js';
import type { Design, Measure } from './design.js';
import { Review } from './review.js';
import type { Settings } from './settings.js';
import { type Cell, type Phase, unitsIn } from './stats.js';

const CLOSE_BRACE = 0x7d;
/** A chance is published to this step, and never as certain. */
const CHANCE_STEPS = 1e6;

const checks = (mismatch: boolean): Template =>
  new Template({
    phase: BLANK,
    sampleRatio: { mismatch, pValue: BLANK },
    severalArms: { units: BLANK, share: BLANK },
  });
const SOUND = checks(false);
const MISMATCHED = checks(true);
const CONTEST = new Template({ chanceToBeatControl: BLANK, expectedLoss: BLANK });
const estimate = (name: string): { bounded: Template; open: Template } => ({
  bounded: new Template({ [name]: { mean: BLANK, interval: [BLANK, BLANK] } }),
  open: new Template({ [name]: { mean: BLANK, interval: null } }),
});
const DIFFERENCE = estimate('difference');
const LIFT = estimate('lift');
const NOT_REACHED = new Template({ firstVerdict: null });
const reached = memo((verdict: string) => new Template({ firstVerdict: { verdict, time: BLANK, units: BLANK } }));

const nameOf = memo(memberName);
const quoted = memo((word: string) => new Fragment(JSON.stringify(word)));
const DECISIONS = memberName('decisions');
const METRICS = memberName('metrics');
const VERDICT = memberName('verdict');

/** Writes the members of a `PhaseResult`. */
export class PhaseWriter {
  /** In the order in which the config lists the metrics. */
  private readonly metrics: MetricWriter[];

  constructor(
    private readonly design: Design,
    { metrics, level }: Settings,
  ) {
    this.metrics = Object.keys(metrics).map(
      (name) =>
        new MetricWriter(
          design.measures.find(({ metric }) => metric.name === name)!,
          level,
        ),
    );
  }

  write(phase: Phase, number: number, json: JsonWriter): void {
    const { out } = json;
    const review = new Review(phase, this.design);
    const { inSeveralArms } = phase;
    json
      .begin(review.isBlocked ? MISMATCHED : SOUND)
      .number(number)
      .probability(review.pValue);
    json.number(inSeveralArms).number(inSeveralArms / (inSeveralArms + unitsIn(phase)));

    const decisions = json.openObject(DECISIONS);
    for (let place = 1; place < review.arms.length; place++) {
      nameOf(review.arms[place]!.name).writeTo(out);
      quoted(review.decide(place)).writeTo(out);
    }
    json.closeObject(decisions);

    const metrics = json.openObject(METRICS);
    for (const metric of this.metrics) metric.write(review, json);
    json.closeObject(metrics);
  }
}

/** Writes one metric's arms. An update seldom changes more than one of them, so the costly parts are kept as text. */
class MetricWriter {
  private readonly name: Fragment;
  private readonly beliefs: Beliefs;
  /** By the arm's place, in whichever key and phase was written last. */
  private readonly passages: { posterior: Passage; comparison: Passage }[] = [];

  constructor(
    private readonly measure: Measure,
    level: number,
  ) {
    this.name = memberName(measure.metric.name);
    this.beliefs = beliefsOf(measure, level);
  }

  write(review: Review, json: JsonWriter): void {
    const { out } = json;
    const arms = json.openObject(this.name);
    for (let place = 0; place < review.arms.length; place++) {
      const { name, cells } = review.arms[place]!;
      const cell = cells[this.measure.index]!;
      const passages = (this.passages[place] ??= { posterior: new Passage(), comparison: new Passage() });
      nameOf(name).writeTo(out);
      this.beliefs.writeLive(cell.live.summary, json);
      passages.posterior.write(cell.matured.summary, json, this.beliefs.writeMatured);
      if (place > 0) {
        const comparison = review.compare(place, this.measure);
        passages.comparison.write(comparison, json, this.writeComparison);
        writeVerdicts(review.isBlocked ? 'blocked' : comparison.verdict(), cell, json);
      }
      out.byte(CLOSE_BRACE);
    }
    json.closeObject(arms);
  }

  private readonly writeComparison = (comparison: Comparison, json: JsonWriter): void => {
    const { difference, reach } = comparison;
    const { chance, loss } = Number.isNaN(difference) ? NO_CONTEST : this.beliefs.contest(comparison);
    const steps = Math.min(Math.max(Math.round(chance * CHANCE_STEPS), 1), CHANCE_STEPS - 1);
    json
      .begin(CONTEST)
      .probability(steps / CHANCE_STEPS)
      .probability(loss);
    const interval = reach >= 0 ? { low: difference - reach, high: difference + reach } : undefined;
    writeEstimate(DIFFERENCE, difference, interval, json);
    writeEstimate(LIFT, comparison.lift, comparison.liftInterval(), json);
  };
}

function writeVerdicts(verdict: string, { firstVerdict }: Cell, json: JsonWriter): void {
  VERDICT.writeTo(json.out);
  quoted(verdict).writeTo(json.out);
  if (!firstVerdict) return void json.begin(NOT_REACHED);
  json
    .begin(reached(firstVerdict.verdict))
    .number(firstVerdict.time ?? NaN)
    .number(firstVerdict.units);
}

function writeEstimate(forms: typeof LIFT, mean: number, interval: Interval | undefined, json: JsonWriter): void {
  json.begin(interval ? forms.bounded : forms.open).number(mean);
  if (interval) json.interval(interval.low, interval.high);
}
