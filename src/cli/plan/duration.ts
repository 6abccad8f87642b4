import { ConfigError } from '../../config/errors.js';
import { unitsNeeded } from '../../models/experiment/planning/duration.js';
import { change, given } from '../output/experiment/figures.js';
import { print } from '../output/streams.js';
import { table } from '../output/table.js';
import { printable, withCommas } from '../output/text.js';
import type { PlanOptions } from './command.js';
import type { Subject } from './plan.js';

const CHANCES = [0.5, 0.8, 0.95];
const DAY_MS = 86_400_000;

/** Null stands for more than could ever be had, and for days where the traffic is not given. */
interface Milestone {
  chance: number;
  units: number | null;
  days: number | null;
}

export async function planDuration(subject: Subject, options: PlanOptions): Promise<void> {
  const { model, settings, arms } = subject;
  const { baseRate, mean = baseRate, sd, lift, daily } = options;
  if (mean === undefined || lift === undefined)
    throw new ConfigError('Say what you expect, as in: credence plan --base-rate 5% --lift 10% --daily 5000');
  if (baseRate === undefined && !(mean > 0 && sd !== undefined && sd > 0))
    throw new ConfigError('For an amount, give both --mean and --sd, each above 0.');
  if (baseRate !== undefined && baseRate * (1 + lift) >= 1)
    throw new ConfigError('That lift would take the rate to 100% or more. Use a smaller one.');

  const metric = chooseMetric(subject, options);
  const waitDays = (settings.metrics[metric]!.window ?? 0) / DAY_MS;
  const milestones = unitsNeeded(settings, { metric, mean, sd, lift, arms }, CHANCES).map((needed, i): Milestone => {
    // The method is good for no more digits than these.
    const units = Number.isFinite(needed) ? Number(needed.toPrecision(2)) : null;
    return { chance: CHANCES[i]!, units, days: units && daily ? Math.ceil(units / daily + waitDays) : null };
  });
  if (!process.stdout.isTTY) return print(`${JSON.stringify({ model, metric, arms, lift, milestones })}\n`);

  const base = baseRate === undefined ? `a mean of ${mean}` : `a rate of ${given(baseRate)}`;
  const rows = table(milestones, [
    { title: 'chance of a verdict', align: 'right', cell: ({ chance }) => given(chance) },
    { title: 'units', align: 'right', cell: ({ units }) => (units ? withCommas(units) : 'too many') },
    { title: 'days', align: 'right', cell: ({ days }) => (days ? withCommas(days) : undefined) },
  ]);
  const wait = daily && waitDays > 0 ? '\nThe days include the wait for the last units to mature.' : '';
  await print(`To find ${change(lift)} on ${base} (${printable(metric)}, ${arms} arms):\n${rows}${wait}\n`);
}

function chooseMetric({ settings: { metrics } }: Subject, { baseRate, metric }: PlanOptions): string {
  const type = baseRate === undefined ? 'gaussian' : 'beta';
  const names = Object.keys(metrics).filter((name) => metrics[name]!.type === type);
  const chosen = metric ?? names.find((name) => !metrics[name]!.guardrail) ?? names[0];
  if (chosen !== undefined && names.includes(chosen)) return chosen;
  const listed = Object.entries(metrics).map(([name, { type }]) => `${name} (${type})`);
  throw new ConfigError(
    `Give --base-rate for a beta metric, or --mean and --sd for a gaussian one. The metrics are: ${listed.join(', ')}.`,
  );
}
