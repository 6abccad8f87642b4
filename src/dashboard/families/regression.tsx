import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Bands } from '../charts/bands.js';
import { colours } from '../charts/colours.js';
import { brief, type Interval, range, roundPercent, whole } from '../format.js';
import { own } from '../own.js';
import { Card } from '../parts/card.js';
import { Choice } from '../parts/choice.js';
import { Figures } from '../parts/figures.js';
import { type Estimate, intervalColumn } from '../parts/interval-bar.js';
import { LeftOut, Table } from '../parts/table.js';
import type { Family, KeyProps } from './family.js';

interface ByTerm<Value> {
  intercept: Value | null;
  coefficients: Record<string, Value | null>;
}

interface Recorded {
  posterior: { noiseSd?: number | null; noiseScale?: number | null; mean: ByTerm<number> } | null;
}

interface Estimated {
  map: ByTerm<number> | null;
  standardErrors: ByTerm<number> | null;
  intervals: ByTerm<Interval> | null;
}

type Props = KeyProps<Recorded, Estimated>;

const COLUMNS_MAX = 3;
const GLANCE_ROWS = 6;

/** Coefficients: the multivariate normal and t posteriors. */
export const regression: Family<Recorded, Estimated> = {
  Detail(props) {
    const { snapshot, model } = props;
    const { map, intervals, posterior } = snapshot;
    const noise = posterior?.noiseSd ?? posterior?.noiseScale;
    const clear = Object.values(intervals?.coefficients ?? {}).filter((ends) => ends && ends[0] * ends[1] > 0);
    return (
      <>
        <Figures
          figures={[
            {
              name: 'Intercept',
              value: brief(map?.intercept),
              detail: range(intervals?.intercept, brief),
              tone: 'mean',
            },
            {
              name: 'Clear of zero',
              value: `${clear.length} of ${namesOf(snapshot).length}`,
              detail: 'Coefficients, by their intervals',
            },
            typeof noise === 'number' && {
              name: 'Noise',
              value: brief(noise),
              detail: 'How far values stray from the fit',
              tone: 'next',
            },
            { name: 'Observations', value: whole(snapshot.n) },
          ]}
        />
        <Card
          title="Coefficients"
          note={`With ${roundPercent(model.level)} intervals. Features differ in their units, so the bars are drawn in standard errors (SE).`}
          isWide
        >
          <Coefficients {...props} />
        </Card>
        <CoefficientHistory {...props} />
      </>
    );
  },

  Glance: (props) => <Coefficients {...props} shownMax={GLANCE_ROWS} />,

  columns: (rows) => [
    { title: 'Intercept', kind: 'number', cell: ({ map }) => brief(map?.intercept), sortBy: 'map.intercept' },
    ...[...new Set(rows.flatMap(namesOf))].slice(0, COLUMNS_MAX).map((name) => ({
      title: <bdi>{name}</bdi>,
      kind: 'number' as const,
      cell: ({ map }: Estimated) => brief(own(map?.coefficients, name)),
      sortBy: `map.coefficients.${name}`,
    })),
  ],
};

function namesOf({ map }: Estimated): string[] {
  return Object.keys(map?.coefficients ?? {});
}

function Coefficients({ snapshot, shownMax = Infinity }: Props & { shownMax?: number }): JSX.Element {
  const all = namesOf(snapshot).map((name) => {
    const [mean, error] = [snapshot.map, snapshot.standardErrors].map((values) => own(values?.coefficients, name));
    const interval = own(snapshot.intervals?.coefficients, name);
    const inErrors: Estimate =
      error && interval ? { mean: mean! / error, interval: [interval[0] / error, interval[1] / error] } : {};
    return { name, mean, interval, inErrors };
  });
  const clarity = ({ inErrors }: (typeof all)[number]): number => Math.abs(inErrors.mean ?? 0);
  const rows = all.sort((a, b) => clarity(b) - clarity(a)).slice(0, shownMax);
  return (
    <>
      <Table
        label="Coefficients"
        rows={rows}
        columns={[
          { title: 'Feature', kind: 'name', cell: ({ name }) => <bdi>{name}</bdi> },
          { title: 'Estimate', kind: 'number', cell: ({ mean }) => <b>{brief(mean)}</b> },
          { title: 'Interval', kind: 'number', isMinor: true, cell: ({ interval }) => range(interval, brief) },
          intervalColumn(rows, ({ inErrors }) => inErrors, {
            title: 'Standard errors from zero',
            tickFormat: (errors) => (errors ? `${brief(errors)} SE` : '0'),
            format: brief,
            hasZero: true,
          }),
        ]}
      />
      <LeftOut count={all.length - shownMax} />
    </>
  );
}

function CoefficientHistory({ snapshot, history }: Props): JSX.Element | null {
  const names = namesOf(snapshot);
  const [name = names[0], choose] = useState<string>();
  if (name === undefined) return null;
  const band = {
    name,
    colour: colours.mean,
    centre: ({ posterior }: Recorded) => own(posterior?.mean.coefficients, name),
  };
  return (
    <Card
      title="A coefficient over time"
      aside={<Choice label="Feature" names={names} chosen={name} onChange={choose} />}
      isWide
    >
      <Bands label="History of the coefficient" history={history} bands={[band]} format={brief} hasZero />
    </Card>
  );
}
