import type { JSX } from 'preact';
import { sum } from '../../../math/sum.js';
import type { ExperimentRecord, ExperimentSnapshot } from '../../../models/experiment/result.js';
import { brief, chance, counted, roundPercent, whole } from '../../format.js';
import { Figures } from '../../parts/figures.js';
import type { Family } from '../family.js';
import { Lift, Metric } from './metric.js';
import { DECISIONS, findings, splitInWords } from './words.js';

/** More units than this in several arms point to a fault in the assignment. */
const SEVERAL_ARMS_USUAL = 0.01;

export const experiment: Family<ExperimentRecord, ExperimentSnapshot> = {
  Detail(props) {
    const { metrics, sampleRatio, severalArms, design, phase, otherPhases } = props.snapshot;
    const arms = Object.values(metrics).map((results) => Object.values(results));
    const matured = Math.min(...arms.map((results) => sum(results.map((arm) => arm.matured.units))));
    const isLeaking = (severalArms.share ?? 0) > SEVERAL_ARMS_USUAL;
    return (
      <>
        <Advice snapshot={props.snapshot} />
        <Figures
          figures={[
            {
              name: 'Live units',
              value: whole(sum(arms[0]!.map(({ units }) => units))),
              detail: otherPhases.length > 0 ? `In phase ${phase}. Other splits are left out` : 'Exposed so far',
            },
            { name: 'Matured units', value: whole(matured), detail: 'Past every window' },
            {
              name: 'Sample ratio',
              value: sampleRatio.mismatch ? 'Off' : 'As planned',
              detail: (sampleRatio.pValue ?? 1) < 0.0001 ? 'p < 0.0001' : `p = ${brief(sampleRatio.pValue)}`,
              tone: sampleRatio.mismatch ? 'bad' : 'good',
            },
            {
              name: 'Seen in several arms',
              value: chance(severalArms.share),
              detail: `${counted(severalArms.units, 'unit')} left out${isLeaking ? '. Check that a unit keeps its arm' : ''}`,
              tone: isLeaking ? 'bad' : 'plain',
            },
          ]}
        />
        {Object.keys(metrics).map((metric) => (
          <Metric key={metric} {...props} metric={metric} />
        ))}
        <p class="note wide">
          Verdicts rest on matured units, and the chance of a false one is at most {roundPercent(design.alpha)}. The
          chance to win is no rule for stopping: watched for long enough, it will favour an arm that is no better.
        </p>
      </>
    );
  },

  Glance: (props) => (
    <>
      <Advice snapshot={props.snapshot} />
      <Lift {...props} metric={Object.keys(props.snapshot.metrics)[0]!} height={160} />
    </>
  ),

  columns: () => [
    {
      title: 'Advice',
      kind: 'prose',
      cell: ({ sampleRatio, decisions }) =>
        sampleRatio.mismatch ? (
          <span class="badge alarm">Sample ratio mismatch</span>
        ) : (
          Object.entries(decisions).map(([arm, decision]) => (
            <span class={`badge ${DECISIONS[decision].tone}`}>
              <bdi>{arm}</bdi>: {DECISIONS[decision].advice}
            </span>
          ))
        ),
    },
  ],
};

function Advice({ snapshot }: { snapshot: ExperimentSnapshot }): JSX.Element {
  const decisions = Object.entries(snapshot.decisions);
  if (snapshot.sampleRatio.mismatch)
    return (
      <div class="notice advice alarm wide" role="alert">
        <h2>Sample ratio mismatch: do not trust these results</h2>
        <p>{splitInWords(snapshot)} Chance does not explain that. Find where units go missing.</p>
      </div>
    );
  if (decisions.length === 0) return <p class="notice plain wide">Only the control has units so far.</p>;
  return (
    <>
      {decisions.map(([arm, decision]) => (
        <div class={`notice advice wide ${DECISIONS[decision].tone}`}>
          <h2>
            <bdi>{arm}</bdi>: {DECISIONS[decision].advice}
          </h2>
          <p>{findings(snapshot, arm)}</p>
        </div>
      ))}
    </>
  );
}
