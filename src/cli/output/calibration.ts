import type { ReliabilityBin } from '../../scoring/reliability.js';
import type { Score } from '../../scoring/scorecard.js';
import { type Column, table } from './table.js';
import { counted, percent, printable, withCommas } from './text.js';

/** With the figures beside it, a plot fits in 80 columns. */
const PLOT_WIDTH = 33;
/** What came of fewer forecasts than this is mostly luck, and would squeeze the other rows. */
const TELLING_FORECASTS = 30;

/** A model's scores and its calibration, for a terminal. */
export function drawScore(score: Score): string {
  const { model, n, unscored, reliability, pit, coverage = {} } = score;
  const waited = unscored > 0 ? `, and ${withCommas(unscored)} that had no predictive yet` : '';
  const covered = Object.entries(coverage).map(([level, share]) => `${level}% held ${percent(share)}`);
  const parts = [
    ...(n > 0 ? [losses(score)] : []),
    ...(reliability ? [drawReliability(reliability)] : []),
    ...(pit ? [drawRanks(pit), `Intervals: ${covered.join(', ')}.`] : []),
  ];
  const title = `${printable(model)}: ${counted(n, 'forecast')}${waited}`;
  return `${title}\n${parts.join('\n\n').replace(/^(?=.)/gm, '  ')}\n`;
}

function losses({ logLoss, brier, pooled, skill, brierSkill }: Score): string {
  const signed = (value: number, text: string): string => `${value < 0 ? '' : '+'}${text}`;
  const rows = [
    [
      'log loss',
      logLoss!.toFixed(5),
      pooled.logLoss?.toFixed(5),
      skill === null ? undefined : signed(skill, `${skill.toFixed(5)} nats`),
    ],
    [
      'Brier',
      brier?.toFixed(5),
      pooled.brier?.toFixed(5),
      brierSkill === undefined ? undefined : signed(brierSkill, `${(100 * brierSkill).toFixed(2)}%`),
    ],
  ];
  return table(
    rows.filter(([, own]) => own !== undefined),
    ['', 'model', 'pooled', 'skill'].map((title, i) => ({
      title,
      align: i % 3 ? 'right' : 'left',
      cell: (row) => row[i],
    })),
  );
}

/** Each row has its forecast with two standard errors to either side. What came of it should lie within them. */
function drawReliability(bins: ReliabilityBin[]): string {
  const rows = bins.flatMap(({ n, predicted, observed, ...range }) =>
    predicted === null || observed === null ? [] : [{ ...range, n, predicted, observed }],
  );
  const marks = rows.flatMap(({ n, predicted, observed }) => [predicted, n < TELLING_FORECASTS ? predicted : observed]);
  const [low, high] = [Math.min(...marks), Math.max(...marks)];
  const place = (chance: number): number =>
    Math.max(0, Math.min(PLOT_WIDTH - 1, Math.round(((chance - low) / (high - low || 1)) * (PLOT_WIDTH - 1))));
  const plot = ({ n, predicted, observed }: (typeof rows)[number]): string => {
    const reach = 2 * Math.sqrt((predicted * (1 - predicted)) / n);
    const cells = Array<string>(PLOT_WIDTH).fill(' ');
    cells.fill('─', place(predicted - reach), place(predicted + reach) + 1);
    cells[place(predicted)] = '┼';
    cells[place(observed)] = observed < low ? '<' : observed > high ? '>' : '●';
    return cells.join('');
  };
  const edge = (chance: number): string => String(Number((100 * chance).toPrecision(4)));
  return table(rows, [
    { title: 'chance', align: 'right', cell: ({ from, to }) => `${edge(from)}-${edge(to)}%` },
    { title: 'n', align: 'right', cell: ({ n }) => withCommas(n) },
    { title: 'forecast', align: 'right', cell: ({ predicted }) => percent(predicted) },
    { title: 'came', align: 'right', cell: ({ observed }) => percent(observed) },
    { title: '─┼─ forecast, give or take  ● came', align: 'left', cell: plot },
  ]);
}

function drawRanks(pit: number[]): string {
  const even = 1 / pit.length;
  const length = (share: number): number => Math.round((PLOT_WIDTH * share) / Math.max(2 * even, ...pit));
  const bar = (share: number): string => {
    const cells = Array<string>(PLOT_WIDTH).fill(' ').fill('▇', 0, length(share));
    cells[length(even)] = length(share) > length(even) ? '╋' : '│';
    return cells.join('');
  };
  const columns: Column<[number, number]>[] = [
    { title: 'percentile', align: 'right', cell: ([i]) => `${(100 * i) / pit.length}-${(100 * (i + 1)) / pit.length}` },
    { title: 'values', align: 'right', cell: ([, share]) => `${(100 * share).toFixed(1)}%` },
    { title: 'good forecasts fill each bar to the line', align: 'left', cell: ([, share]) => bar(share) },
  ];
  return table([...pit.entries()], columns);
}
