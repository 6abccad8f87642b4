import { betaInterval } from '../../math/beta.js';
import { sum } from '../../math/sum.js';
import { chance, roundPercent, whole } from '../format.js';
import { own } from '../own.js';
import { Card } from '../parts/card.js';
import { type Chances, ChanceTable, likeliestFirst } from '../parts/chances.js';
import { Figures } from '../parts/figures.js';
import { type Estimate, intervalColumn } from '../parts/interval-bar.js';
import { LeftOut, Table } from '../parts/table.js';
import type { Family } from './family.js';
import { chanceColumns, ChanceHistory } from './outcomes.js';

interface Recorded {
  posterior: { alpha: Record<string, number> };
  predictive: { p: Chances } | null;
}

const SHOWN_MAX = 40;

const chancesOf = ({ predictive }: Recorded): Chances | undefined => predictive?.p;

/** The shares of some categories: a Dirichlet posterior. */
export const shares: Family<Recorded, { mle: Chances | null }> = {
  Detail({ snapshot, history, model }) {
    const { alpha } = snapshot.posterior;
    const [total, intervalOf] = [sum(Object.values(alpha)), betaInterval(model.level)];
    const ranked = likeliestFirst(chancesOf(snapshot));
    const rows = ranked.slice(0, SHOWN_MAX).map(([name, mean]): Estimate & { name: string } => {
      // One share follows a Beta, against all the others together.
      const { low, high } = ranked.length > 1 ? intervalOf(alpha[name]!, total - alpha[name]!) : { low: 1, high: 1 };
      return { name, mean, interval: [low, high], raw: own(snapshot.mle, name) };
    });
    return (
      <>
        <Figures
          figures={[
            rows[0] && {
              name: 'Likeliest next',
              value: <bdi>{rows[0].name}</bdi>,
              detail: chance(rows[0].mean),
              tone: 'next',
            },
            { name: 'Categories', value: whole(ranked.length) },
            { name: 'Observations', value: whole(snapshot.n) },
          ]}
        />
        <Card
          title="The share of each category"
          note={`A share’s estimate is also its chance of coming next. Bars are ${roundPercent(model.level)} intervals, and rings the raw shares.`}
          isWide
        >
          <Table
            label="Shares"
            rows={rows}
            columns={[
              { title: 'Category', kind: 'name', cell: ({ name }) => <bdi>{name}</bdi> },
              { title: 'Raw', kind: 'number', cell: ({ raw }) => chance(raw) },
              { title: 'Estimate', kind: 'number', cell: ({ mean }) => <b>{chance(mean)}</b> },
              intervalColumn(rows, (row) => row, {
                title: 'Interval',
                format: chance,
                tickFormat: roundPercent,
                hasZero: true,
              }),
            ]}
          />
          <LeftOut count={ranked.length - SHOWN_MAX} />
        </Card>
        <Card title="The largest shares over time" isWide>
          <ChanceHistory history={history} chancesOf={chancesOf} />
        </Card>
      </>
    );
  },

  Glance: ({ snapshot }) => <ChanceTable noun="Category" chances={chancesOf(snapshot)} shownMax={5} />,

  columns: (rows) => chanceColumns(rows, chancesOf, 'predictive.p'),
};
