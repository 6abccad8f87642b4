import { colours } from '../charts/colours.js';
import { chance, NONE, whole } from '../format.js';
import { own } from '../own.js';
import { Card } from '../parts/card.js';
import { type Chances, ChanceTable } from '../parts/chances.js';
import { Figures } from '../parts/figures.js';
import type { Family } from './family.js';
import { chanceColumns, ChanceHistory } from './outcomes.js';

interface Recorded {
  posterior: { p: Chances } | null;
  predictive: { p: Chances } | null;
}

interface Estimated {
  prior: Chances;
  mle: string | null;
  map: string | null;
}

const chancesOf = ({ posterior }: Recorded): Chances | undefined => posterior?.p;

export const hypotheses: Family<Recorded, Estimated> = {
  Detail: ({ snapshot, history }) => (
    <>
      <Figures
        figures={[
          {
            name: 'Most probable',
            value: <bdi>{snapshot.map ?? NONE}</bdi>,
            detail: snapshot.map !== null && chance(own(chancesOf(snapshot), snapshot.map)),
            tone: 'mean',
          },
          {
            name: 'Best fit',
            value: <bdi>{snapshot.mle ?? NONE}</bdi>,
            detail: 'From this key’s data alone',
            tone: 'raw',
          },
          { name: 'Observations', value: whole(snapshot.n) },
        ]}
      />
      <Card title="Which hypothesis holds">
        <ChanceTable
          noun="Hypothesis"
          chances={chancesOf(snapshot)}
          colour={colours.mean}
          more={[{ title: 'Prior', kind: 'number', cell: ([name]) => chance(own(snapshot.prior, name)) }]}
        />
      </Card>
      <Card title="What comes next" note="Averaged over all the hypotheses.">
        <ChanceTable noun="Outcome" chances={snapshot.predictive?.p} />
      </Card>
      <Card title="The hypotheses over time" isWide>
        <ChanceHistory history={history} chancesOf={chancesOf} />
      </Card>
    </>
  ),

  Glance: ({ snapshot }) => (
    <ChanceTable noun="Hypothesis" chances={chancesOf(snapshot)} colour={colours.mean} shownMax={5} />
  ),

  columns: (rows) => chanceColumns(rows, chancesOf, 'posterior.p'),
};
