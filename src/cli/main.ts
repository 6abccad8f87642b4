#!/usr/bin/env node
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { addCommands } from './commands.js';
import { EXIT, reportFailure } from './exit.js';
import { addNetworkCommands } from './networks/commands.js';
import { addOperations } from './operations/commands.js';
import { addPlanCommand } from './plan/command.js';

const { version, description } = createRequire(import.meta.url)('../../package.json') as {
  version: string;
  description: string;
};

// Kafka's buffers make V8 start marking the heap many times a second. The heap is small, since state lives outside it,
// so marking it in one go and less often saves a fifth of the worker's time.
setFlagsFromString('--no-incremental-marking');

const program = new Command('credence').description(description).version(version).showHelpAfterError().exitOverride();

addCommands(program);
addPlanCommand(program);
addNetworkCommands(program);
addOperations(program);

try {
  await program.parseAsync();
  process.exitCode ??= EXIT.done;
} catch (error) {
  process.exitCode = await reportFailure(error);
}
