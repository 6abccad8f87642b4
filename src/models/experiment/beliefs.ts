import { BLANK, type JsonWriter, Template } from '../../bytes/json-writer.js';
import { betaInterval } from '../../math/beta.js';
import { betaContest, type Contest, studentContest } from '../../math/contest.js';
import { studentReach } from '../../math/student.js';
import type { Comparison } from './comparison.js';
import type { Measure } from './design.js';
import type { Summary } from './sample.js';

/** What differs between a rate and an amount in a record. */
export interface Beliefs {
  /** Opens an arm's object, and writes what all its units come to. */
  writeLive(live: Summary, json: JsonWriter): void;
  /** Writes what its matured units come to, and its posterior. */
  writeMatured(this: void, matured: Summary, json: JsonWriter): void;
  /** The arm against the control, in the direction of the goal. Each has two units or more. */
  contest(comparison: Comparison): Contest;
}

export const NO_CONTEST: Contest = { chance: NaN, loss: NaN };

const interval = [BLANK, BLANK];
const rate = { units: BLANK, conversions: BLANK };
const LIVE_RATE = new Template(rate, '{');
const MATURED_RATE = new Template({
  matured: rate,
  posterior: { family: 'beta', alpha: BLANK, beta: BLANK, interval },
});
const amount = { units: BLANK, mean: BLANK, variance: BLANK };
const LIVE_AMOUNT = new Template(amount, '{');
const MATURED_AMOUNT = new Template({ matured: amount });
const STUDENT = new Template({ posterior: { family: 'student-t', df: BLANK, loc: BLANK, scale: BLANK, interval } });
const IMPROPER = new Template({ posterior: null });

export function beliefsOf(measure: Measure, level: number): Beliefs {
  return measure.layout.isAmount ? amountBeliefs(measure, level) : rateBeliefs(measure, level);
}

function rateBeliefs(measure: Measure, level: number): Beliefs {
  const { alpha, beta } = measure.metric.prior ?? { alpha: 1, beta: 1 };
  const intervalOf = betaInterval(level);
  return {
    writeLive: ({ units, total }, json) => json.begin(LIVE_RATE).number(units).number(total),
    writeMatured({ units, total }, json) {
      const { low, high } = intervalOf(alpha + total, beta + (units - total));
      json.begin(MATURED_RATE).number(units).number(total);
      json
        .number(alpha + total)
        .number(beta + (units - total))
        .interval(low, high);
    },
    contest(comparison) {
      if (measure.layout.hasCovariate) return byMeans(measure, comparison);
      const { control, arm } = comparison;
      const [first, second] = measure.direction > 0 ? [arm, control] : [control, arm];
      return betaContest(
        alpha + first.total,
        beta + (first.units - first.total),
        alpha + second.total,
        beta + (second.units - second.total),
      );
    },
  };
}

function amountBeliefs(measure: Measure, level: number): Beliefs {
  const reachOf = studentReach(level);
  return {
    writeLive: (live, json) => json.begin(LIVE_AMOUNT).number(live.units).number(live.mean).number(varianceOf(live)),
    writeMatured(matured, json) {
      const { units, mean } = matured;
      json.begin(MATURED_AMOUNT).number(units).number(mean).number(varianceOf(matured));
      const scale = Math.sqrt(varianceOf(matured) / units);
      if (!(scale > 0)) return void json.begin(IMPROPER);
      const reach = scale * reachOf(units - 1);
      json
        .begin(STUDENT)
        .number(units - 1)
        .number(mean)
        .number(scale)
        .interval(mean - reach, mean + reach);
    },
    contest: (comparison) => byMeans(measure, comparison),
  };
}

function varianceOf({ units, spread }: Summary): number {
  return units > 1 ? spread / (units - 1) : NaN;
}

/** Where lower is better, the arm's chance and loss are those of the control where higher is. */
function byMeans({ direction }: Measure, comparison: Comparison): Contest {
  const { control, arm } = comparison;
  const first = comparison.beliefOf(direction > 0 ? arm : control);
  const second = comparison.beliefOf(direction > 0 ? control : arm);
  return first.scale > 0 && second.scale > 0 ? studentContest(first, second) : NO_CONTEST;
}
