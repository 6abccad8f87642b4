import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { seriesColour } from '../../charts/colours.js';
import { chance, whole } from '../../format.js';
import { own } from '../../own.js';
import { Card, Empty } from '../../parts/card.js';
import { type Chances, ChanceTable, ShareBar } from '../../parts/chances.js';
import { Choice } from '../../parts/choice.js';
import { Figures } from '../../parts/figures.js';
import { Swatch } from '../../parts/legend.js';
import { type Column, LeftOut, Table } from '../../parts/table.js';
import type { Family } from '../family.js';
import { type Arc, NetworkGraph } from './graph.js';

interface Recorded {
  posterior: { variables: number; arcs: number };
  predictive: { variable?: string; p?: Chances } | null;
}

interface Row {
  given: Record<string, string>;
  n: number;
  p: Chances | null;
}

interface Estimated {
  variables: string[];
  states: Record<string, string[]>;
  parents: Record<string, string[]>;
  tables: Record<string, Row[]>;
  searched?: { rows: number };
  edges?: { from: string; to: string; p: number }[];
}

/** Variables that are less likely than this to be joined are drawn apart. */
const LINK_CHANCE_MIN = 0.1;
const ROWS_MAX = 100;
const STATES_MAX = 12;

export const network: Family<Recorded, Estimated> = {
  Detail({ snapshot }) {
    const { variables, posterior, predictive, searched, edges } = snapshot;
    const [chosen = predictive?.variable ?? withMostParents(snapshot), choose] = useState<string>();
    return (
      <>
        <Figures
          figures={[
            { name: 'Variables', value: whole(variables.length) },
            {
              name: 'Arcs',
              value: whole(posterior.arcs),
              detail: searched && `Learned from ${whole(searched.rows)} rows`,
              tone: 'mean',
            },
            { name: 'Observations', value: whole(snapshot.n) },
          ]}
        />
        <Card
          title="What depends on what"
          note={`Choose a variable to see its table.${edges ? ' Each arc shows its probability, and in brackets that of its reverse. It is dashed if the two come to under 50%.' : ''}`}
          isWide
        >
          <NetworkGraph variables={variables} arcs={arcsOf(snapshot)} chosen={chosen} onChoose={choose} />
        </Card>
        {predictive?.p && (
          <Card
            title={
              <>
                Forecast of <bdi>{predictive.variable}</bdi>
              </>
            }
            note="Given the other variables of the latest event."
            isWide
          >
            <ChanceTable noun="State" chances={predictive.p} />
          </Card>
        )}
        <Card
          title={
            <>
              The chances of <bdi>{chosen}</bdi>
            </>
          }
          aside={<Choice label="Variable" names={variables} chosen={chosen} onChange={choose} />}
          isWide
        >
          <VariableTable {...snapshot} name={chosen} />
        </Card>
      </>
    );
  },

  Glance: ({ snapshot }) => <NetworkGraph variables={snapshot.variables} arcs={arcsOf(snapshot)} />,

  columns: () => [
    { title: 'Arcs', kind: 'number', cell: ({ posterior }) => whole(posterior.arcs), sortBy: 'posterior.arcs' },
  ],
};

function withMostParents({ variables, parents }: Estimated): string {
  return variables.reduce((most, name) => (parents[name]!.length > parents[most]!.length ? name : most));
}

/** Where arcs have chances, two variables get one arc, in the likelier direction. */
function arcsOf({ variables, parents, edges }: Estimated): Arc[] {
  if (!edges) return variables.flatMap((to) => parents[to]!.map((from) => ({ from, to })));
  const chances = new Map(edges.map(({ from, to, p }) => [JSON.stringify([from, to]), p]));
  return edges
    .map((arc) => ({ ...arc, reversed: chances.get(JSON.stringify([arc.to, arc.from])) ?? 0 }))
    .filter(
      ({ from, to, p, reversed }) => p + reversed >= LINK_CHANCE_MIN && (p > reversed || (p === reversed && from < to)),
    );
}

function VariableTable({ name, states, parents, tables }: Estimated & { name: string }): JSX.Element {
  const rows = tables[name]!;
  if (rows.length === 0) return <Empty>No events have come yet.</Empty>;
  const shown = states[name]!.slice(0, STATES_MAX).map((state, i) => ({ name: state, colour: seriesColour(i) }));
  const columns: Column<Row>[] = [
    ...parents[name]!.map((parent): Column<Row> => ({
      title: (
        <>
          If <bdi>{parent}</bdi> is
        </>
      ),
      kind: 'name',
      cell: ({ given }) => <bdi>{given[parent]}</bdi>,
    })),
    { title: 'n', kind: 'number', cell: ({ n }) => whole(n) },
    ...shown.map((state): Column<Row> => ({
      title: <Swatch {...state} />,
      kind: 'number',
      cell: ({ p }) => <b>{chance(own(p, state.name))}</b>,
    })),
    {
      title: '',
      kind: 'picture',
      isMinor: true,
      cell: ({ p }) => <ShareBar parts={shown.map((state) => ({ ...state, p: own(p, state.name) ?? 0 }))} />,
    },
  ];
  return (
    <>
      <Table label={`Table of ${name}`} rows={rows.slice(0, ROWS_MAX)} columns={columns} />
      <LeftOut count={rows.length - ROWS_MAX} />
      {states[name]!.length > STATES_MAX && <p class="note">Only the first {STATES_MAX} states are shown.</p>}
    </>
  );
}
