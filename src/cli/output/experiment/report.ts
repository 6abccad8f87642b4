import type { ArmResult, ExperimentSnapshot, MetricDesign } from '../../../models/experiment/result.js';
import type { Shown } from '../columns.js';
import { type Column, table } from '../table.js';
import { percent, printable, shortText, withCommas } from '../text.js';
import { change, given } from './figures.js';
import { notesOn } from './notes.js';

interface Row extends ArmResult {
  arm: string;
  design: MetricDesign;
}

const UNKNOWN = '-';

/** Null is not known yet, and undefined does not apply. */
function shown<Value>(value: Value | null | undefined, format: (value: Value) => string): string | undefined {
  return value === null ? UNKNOWN : value === undefined ? undefined : format(value);
}

function amount(value: number): string {
  return Math.abs(value) >= 1000 && Math.abs(value) < 1e15 ? withCommas(Math.round(value)) : value.toPrecision(4);
}

function perUnit({ matured: { units, conversions, mean } }: Row): string | undefined {
  if (conversions === undefined) return shown(mean, amount);
  return units > 0 ? percent(conversions / units) : UNKNOWN;
}

const COLUMNS: Column<Row>[] = [
  { title: '  arm', align: 'left', cell: ({ arm }) => `  ${shortText(arm)}` },
  { title: 'units', align: 'right', cell: ({ units }) => withCommas(units) },
  {
    title: 'matured',
    align: 'right',
    cell: (row) => (row.design.windowMs ? withCommas(row.matured.units) : undefined),
  },
  { title: 'per unit', align: 'right', cell: perUnit },
  { title: 'lift', align: 'right', cell: ({ lift }) => shown(lift?.mean, change) },
  {
    title: 'lies within',
    align: 'right',
    cell: ({ lift }) => shown(lift?.interval, (ends) => ends.map(change).join(' to ')),
  },
  { title: 'chance to win', align: 'right', cell: (row) => shown(row.chanceToBeatControl, chance) },
  { title: 'verdict', align: 'left', cell: ({ verdict }) => verdict ?? '(control)' },
];

/** It is known to four decimals, so a smaller one has no digits to show. */
function chance(value: number): string {
  return value < 0.001 ? '<0.1%' : percent(value);
}

function titleOf(metric: string, { goal, guardrail, margin, cap, cuped }: MetricDesign): string {
  const remarks = [
    guardrail && 'guardrail',
    goal === 'lower' && 'lower is better',
    margin && `margin ${given(margin)}`,
    cap && `capped at ${cap}`,
    cuped && 'lift adjusted by a covariate',
  ].filter(Boolean);
  return printable(remarks.length > 0 ? `${metric} (${remarks.join(', ')})` : metric);
}

/** One experiment's result, for a terminal. */
export function describeExperiment(snapshot: Shown & ExperimentSnapshot): string {
  const { model, key, label, control, decisions, metrics } = snapshot;
  const arms = [control, ...Object.keys(decisions)];
  const designs = Object.entries(snapshot.design.metrics);
  const rows = designs.flatMap(([metric, design]) => arms.map((arm) => ({ ...metrics[metric]![arm]!, arm, design })));
  // One table keeps the columns in line, and each metric's title goes between its rows.
  const [titles, ...lines] = table(rows, COLUMNS).split('\n');
  const body = designs.flatMap(([metric, design]) => [titleOf(metric, design), ...lines.splice(0, arms.length)]);
  const heading = printable(`${model}: ${key}${label ? ` (${label})` : ''}`);
  return `${[heading, titles, ...body, '', ...notesOn(snapshot)].join('\n').trimEnd()}\n\n`;
}
