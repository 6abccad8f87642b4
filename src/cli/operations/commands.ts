import type { Command } from 'commander';
import { CONFIG } from '../options.js';
import type { ChangeOptions } from './confirm.js';

/** The commands that look after a running pipeline. */
export function addOperations(program: Command): void {
  program.commandsGroup('Operations:');
  const command = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<config>', CONFIG);
  const change = (name: string, description: string): Command =>
    command(name, description).option('-y, --yes', 'do not ask first');
  const changes = (): Promise<typeof import('./changes.js')> => import('./changes.js');

  command('status', 'show lag, owners, paused tasks, rejects, state size and accepted gaps').action(
    async (config: string) => (await import('./status.js')).status(config),
  );

  change('accept-gap', 'keep the counts and go on, though a topic has lost records').action(
    async (config: string, options: ChangeOptions) => (await changes()).acceptGapCommand(config, options),
  );

  change('rebuild', 'learn models again from the retained input, under a higher generation')
    .argument('[models...]', 'the models to rebuild')
    .option('--all', 'rebuild every model')
    .action(async (config: string, models: string[], options: ChangeOptions) =>
      (await changes()).rebuildCommand(config, models, options),
    );

  change('erase', "erase one key's stored data")
    .argument('<model>', "the key's model")
    .argument('<key>', 'the key')
    .option('--unit', "the key is an experiment's unit, such as a user, to take out of all its experiments")
    .action(async (config: string, model: string, key: string, options: ChangeOptions) =>
      (await changes()).eraseCommand(config, model, key, options),
    );

  change('delete', "delete the pipeline's own topics, Redis keys and group").action(
    async (config: string, options: ChangeOptions) => (await changes()).deleteCommand(config, options),
  );
}
