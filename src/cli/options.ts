// What several groups of commands declare alike.
import { InvalidArgumentError, Option } from 'commander';

export const CONFIG = 'the YAML config';

export function decimalOption(): Option {
  return new Option('--decimal <mark>', "a table's decimal mark, where its numbers do not show it").choices([
    'point',
    'comma',
  ]);
}

export function wholeNumber(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Use a whole number, ${most < Infinity ? `from ${least} to ${most}` : `${least} or more`}.`,
    );
  };
}

export function anyNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Use a number, such as 0.3.');
}
