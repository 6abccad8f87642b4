import type { ByteReader } from '../../bytes/reader.js';
import type { ByteWriter } from '../../bytes/writer.js';
import type { Codec } from '../model.js';

export interface MetricStanding {
  /** 1 or 0 for a rate. For an amount, the total inside the window, before any cap. */
  value: number;
  /** 0 where the metric names none, or the exposure lacks it. */
  covariate: number;
  isMature: boolean;
}

/** What one unit now contributes to one experiment. */
export interface UnitStanding {
  /** Null for a unit that was seen in several arms, which counts in none. */
  arm: string | null;
  /** What `phaseOf` gave when the unit was first exposed. */
  phase: string;
  /** In the order of `metricsOf`. Empty for a unit in several arms. */
  metrics: MetricStanding[];
}

/**
 * An experiment's observation, which is only ever added. `before` must equal the `after` of the unit's last change,
 * to the bit. Null stands for a unit that is not in the experiment.
 */
export interface UnitChange {
  before: UnitStanding | null;
  after: UnitStanding | null;
}

/** A standing opens with one of these, or with `IN_ARM` plus its count of metrics. */
const ABSENT = 0;
const IN_SEVERAL_ARMS = 1;
const IN_ARM = 2;

/** A metric opens with these bits. A number follows for each of the last two. */
const MATURE = 1;
const HAS_VALUE = 2;
const HAS_COVARIATE = 4;

function writeMetric({ value, covariate, isMature }: MetricStanding, out: ByteWriter): void {
  out.byte((isMature ? MATURE : 0) | (value === 0 ? 0 : HAS_VALUE) | (covariate === 0 ? 0 : HAS_COVARIATE));
  if (value !== 0) out.number(value);
  if (covariate !== 0) out.number(covariate);
}

function readMetric(from: ByteReader): MetricStanding {
  const bits = from.byte();
  return {
    value: bits & HAS_VALUE ? from.number() : 0,
    covariate: bits & HAS_COVARIATE ? from.number() : 0,
    isMature: (bits & MATURE) !== 0,
  };
}

const standingCodec: Codec<UnitStanding | null> = {
  write(standing, out) {
    if (!standing) out.byte(ABSENT);
    else if (standing.arm === null) out.byte(IN_SEVERAL_ARMS).text(standing.phase);
    else {
      const { arm, phase, metrics } = standing;
      out.byte(IN_ARM + metrics.length).text(phase);
      out.text(arm);
      for (const metric of metrics) writeMetric(metric, out);
    }
  },
  read(from) {
    const opening = from.byte();
    if (opening === ABSENT) return null;
    const phase = from.text();
    const arm = opening === IN_SEVERAL_ARMS ? null : from.text();
    const metrics: MetricStanding[] = [];
    for (let i = IN_ARM; i < opening; i++) metrics.push(readMetric(from));
    return { arm, phase, metrics };
  },
};

export const unitChangeCodec: Codec<UnitChange> = {
  write({ before, after }, out) {
    standingCodec.write(before, out);
    standingCodec.write(after, out);
  },
  read: (from) => ({ before: standingCodec.read(from), after: standingCodec.read(from) }),
};
