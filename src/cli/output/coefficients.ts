import type { Shown } from './columns.js';
import { type Interval, onScale, range } from './intervals.js';
import { type Column, table } from './table.js';
import { counted, printable, shortText } from './text.js';

interface ByCoefficient<Value> {
  intercept: Value;
  coefficients: Record<string, Value>;
}

interface Fitted extends Shown {
  map: ByCoefficient<number | null> | null;
  intervals: ByCoefficient<Interval | null> | null;
}

export function hasCoefficients(snapshot: object): boolean {
  return 'standardErrors' in snapshot;
}

/** A regression's snapshot, for a terminal. */
export function describeCoefficients(snapshot: Shown): string {
  const { model, key, label, n, map, intervals } = snapshot as Fitted;
  const title = `${printable(model)}: ${shortText(label ?? key)}, after ${counted(n, 'observation')}`;
  if (!map) return `${title}\n  too few to tell the coefficients apart\n\n`;
  const rows = [
    { name: 'intercept', value: map.intercept, interval: intervals?.intercept ?? undefined },
    ...Object.entries(map.coefficients).map(([name, value]) => ({
      name,
      value,
      interval: intervals?.coefficients[name] ?? undefined,
    })),
  ];
  const columns: Column<(typeof rows)[number]>[] = [
    { title: '', align: 'left', cell: ({ name }) => `  ${shortText(name)}` },
    {
      title: 'estimate',
      align: 'right',
      cell: ({ value, interval }) => (value === 0 ? '0' : (onScale(value, interval) ?? 'aliased')),
    },
    { title: 'interval', align: 'right', cell: ({ interval }) => range(interval) },
  ];
  return `${title}\n${table(rows, columns)}\n\n`;
}
