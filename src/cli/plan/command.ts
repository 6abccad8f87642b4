import { type Command, InvalidArgumentError, Option } from 'commander';
import type { FileOptions } from '../file-input.js';
import { anyNumber, decimalOption, wholeNumber } from '../options.js';

export interface PlanOptions extends FileOptions {
  baseRate?: number;
  mean?: number;
  sd?: number;
  lift?: number;
  daily?: number;
  metric?: string;
  arms?: number;
  aa?: boolean;
  from?: string[];
  runs: number;
  units: number;
  seed: number;
}

/** Takes 5% or 0.05. A plain 5 is refused, since it could mean either 5% or 500%. */
function share(advice: string, isAllowed: (value: number) => boolean): (text: string) => number {
  return (text) => {
    const isPercent = text.endsWith('%');
    const value = isPercent ? Number(text.slice(0, -1)) / 100 : Number(text);
    if (Number.isFinite(value) && (isPercent || Math.abs(value) < 1) && isAllowed(value)) return value;
    throw new InvalidArgumentError(advice);
  };
}

const rate = share('Use a rate between 0% and 100%, such as 5% or 0.05.', (value) => value > 0 && value < 1);
const lift = share('Use a relative change, such as 10%, 0.1 or -5%.', (value) => value !== 0 && value > -1);

export function addPlanCommand(program: Command): void {
  program
    .command('plan')
    .description('say how long an A/B test will take, or count its false alarms in A/A tests')
    .argument('[config]', 'the YAML config (default: one goal and equal arms)')
    .argument('[model]', "one of the config's experiments, if it has several")
    .option('--base-rate <rate>', "the control's rate, such as 5%", rate)
    .addOption(
      new Option('--mean <x>', "for an amount: the control's mean per unit").argParser(anyNumber).conflicts('baseRate'),
    )
    .addOption(
      new Option('--sd <x>', 'and its standard deviation, zeros included').argParser(anyNumber).conflicts('baseRate'),
    )
    .option('--lift <change>', 'the relative change to find, such as 10%', lift)
    .option('--daily <units>', 'how many new units enter the test each day', wholeNumber(1))
    .option('--metric <name>', 'the metric to plan for (default: the first goal of the right type)')
    .option('--arms <count>', 'how many arms, if the config has no split (default: 2)', wholeNumber(2))
    .addOption(
      new Option('--aa', 'simulate tests with no true effect').conflicts(['lift', 'daily', 'mean', 'sd', 'metric']),
    )
    .addOption(
      new Option('--from <file...>', 'for --aa: draw the units from these events')
        .implies({ aa: true })
        .conflicts('baseRate'),
    )
    .option('--runs <count>', 'for --aa: how many tests', wholeNumber(1), 400)
    .option('--units <count>', 'for --aa: how many units in each', wholeNumber(200), 20_000)
    .option('--seed <number>', 'for --aa: the same seed gives the same result', wholeNumber(0), 1)
    .addOption(decimalOption())
    .action(async (config: string | undefined, model: string | undefined, options: PlanOptions) =>
      (await import('./plan.js')).plan(config, model, options),
    );
}
