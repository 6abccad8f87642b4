import type { JSX } from 'preact';
import { betaDistribution, studentDistribution } from '../../../math/continuous.js';
import type { ArmResult, ExperimentRecord, ExperimentSnapshot } from '../../../models/experiment/result.js';
import type { Prediction } from '../../../server/replies.js';
import { type Band, Bands } from '../../charts/bands.js';
import { seriesColour } from '../../charts/colours.js';
import { type Curve, Curves } from '../../charts/curves.js';
import { chance, type Format, formatFor, range, roundPercent, signedPercent, whole } from '../../format.js';
import { own } from '../../own.js';
import { Card, Empty } from '../../parts/card.js';
import { ShareBar } from '../../parts/chances.js';
import { Swatch } from '../../parts/legend.js';
import { type Column, Table } from '../../parts/table.js';
import type { KeyProps } from '../family.js';
import { armsOf, designInWords, firstVerdictInWords, VERDICT_TONES } from './words.js';

type MetricProps = KeyProps<ExperimentRecord, ExperimentSnapshot> & { metric: string };

type Arm = ArmResult & { name: string; colour: string };
type Parameters = Record<'alpha' | 'beta' | 'df' | 'loc' | 'scale', number>;

/** One metric's table and charts. */
export function Metric(props: MetricProps): JSX.Element {
  const { snapshot, metric, model } = props;
  const design = snapshot.design.metrics[metric]!;
  const isShare = design.type === 'beta';
  const arms = armsOf(snapshot).map((name, i): Arm => ({
    ...snapshot.metrics[metric]![name]!,
    name,
    colour: seriesColour(i),
  }));
  const curves = arms.flatMap(curveOf);
  return (
    <>
      <Card title={metric} aside={<span class="note">{designInWords(design)}</span>} isWide>
        <Table label={`Arms on ${metric}`} rows={arms} columns={columns(formatFor(curves[0]?.interval, isShare))} />
        <p class="note">{arms.map((arm) => firstVerdictInWords(arm.name, arm)).join(' ')}</p>
      </Card>
      <Card
        title={`Each arm’s ${metric}`}
        note={`From matured units. The filled parts hold ${roundPercent(model.level)}.`}
      >
        {curves.length > 0 ? (
          <Curves label={`Posteriors of ${metric}`} curves={curves} isShare={isShare} />
        ) : (
          <Empty>Too few units have matured.</Empty>
        )}
      </Card>
      <Card
        title={`Lift in ${metric} over time`}
        note="The band holds however often you look. A verdict comes when it leaves zero."
      >
        <Lift {...props} />
      </Card>
    </>
  );
}

export function Lift({ snapshot, history, metric, height }: MetricProps & { height?: number }): JSX.Element {
  const bands = Object.keys(snapshot.decisions).map((arm, i): Band<ExperimentRecord & Prediction> => {
    const lift = (past: ExperimentRecord): ArmResult['lift'] => own(own(past.metrics, metric), arm)?.lift;
    return {
      name: `Lift in ${metric}: ${arm} over ${snapshot.control}`,
      colour: seriesColour(i + 1),
      // A lift with no interval yet rests on so few units that it would only stretch the axis.
      centre: (past) => lift(past)?.interval && lift(past)!.mean,
      interval: (past) => lift(past)?.interval,
    };
  });
  const phase = history.filter((past) => past.phase === snapshot.phase);
  return (
    <Bands
      label={`Lift in ${metric}`}
      history={phase}
      whenEmpty="The lift appears once enough units have matured to bound it."
      bands={bands}
      format={signedPercent}
      height={height}
      isShare
      hasZero
    />
  );
}

function curveOf({ name, colour, posterior }: Arm): Curve[] {
  if (!posterior) return [];
  const { alpha, beta, df, loc, scale } = posterior as unknown as Parameters;
  const density = posterior.family === 'beta' ? betaDistribution(alpha, beta) : studentDistribution(df, loc, scale);
  return [{ name, colour, density, interval: posterior.interval }];
}

function columns(format: Format): Column<Arm>[] {
  return [
    { title: 'Arm', kind: 'name', cell: ({ name, colour }) => <Swatch name={name} colour={colour} /> },
    {
      title: 'Verdict',
      cell: ({ verdict }) =>
        verdict ? <span class={`badge ${VERDICT_TONES[verdict]}`}>{verdict}</span> : <span class="note">control</span>,
    },
    { title: 'Live units', kind: 'number', cell: ({ units }) => whole(units) },
    { title: 'Matured', kind: 'number', cell: ({ matured }) => whole(matured.units) },
    {
      title: '',
      kind: 'gauge',
      isMinor: true,
      cell: ({ units, matured, colour }) => (
        <ShareBar parts={[{ name: 'Matured', p: matured.units / units || 0, colour }]} />
      ),
    },
    {
      title: 'Per unit, live',
      kind: 'number',
      isMinor: true,
      cell: ({ units, conversions, mean }) => format(mean ?? conversions! / units),
    },
    {
      title: 'Per unit, matured',
      isMinor: true,
      kind: 'number',
      cell: ({ matured: { units, conversions, mean } }) => <b>{format(mean ?? conversions! / units)}</b>,
    },
    { title: 'Lift', kind: 'number', isMinor: true, cell: ({ lift }) => lift && <b>{signedPercent(lift.mean)}</b> },
    {
      title: 'Lift lies within',
      wraps: true,
      kind: 'number',
      cell: ({ lift }) => lift && range(lift.interval, signedPercent),
    },
    {
      title: 'Chance to win',
      kind: 'number',
      isMinor: true,
      cell: (arm) => arm.lift && chance(arm.chanceToBeatControl),
    },
  ];
}
