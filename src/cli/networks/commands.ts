import { type Command, Option } from 'commander';
import { anyNumber, CONFIG, decimalOption } from '../options.js';
import type { ExportOptions } from './export.js';

export function addNetworkCommands(program: Command): void {
  program
    .command('import')
    .description('print a config for the Bayesian network in a BIF file')
    .argument('<file>', 'the BIF file')
    .option(
      '--weight <events>',
      'how many events each row of its tables is worth, or 0 for the graph alone',
      anyNumber,
      10,
    )
    .action(async (file: string, options: { weight: number }) =>
      (await import('./import.js')).importNetwork(file, options),
    );

  program
    .command('export')
    .description("print one key's Bayesian network as BIF, or its graph for Graphviz")
    .argument('<config>', CONFIG)
    .argument('<model>', "one of the config's networks")
    .argument('[key]', 'the key, unless the model has none')
    .addOption(new Option('--format <name>', 'the format').choices(['bif', 'dot']).default('bif'))
    .option('--from <file...>', 'learn from these files instead of reading Redis')
    .addOption(decimalOption())
    .action(async (config: string, model: string, key: string | undefined, options: ExportOptions) =>
      (await import('./export.js')).exportNetwork(config, model, key, options),
    );
}
