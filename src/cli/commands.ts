import { type Command, InvalidArgumentError, Option } from 'commander';
import { modelAndKey } from '../questions/model-and-key.js';
import type { DemoOptions } from './demo.js';
import type { FileOptions } from './file-input.js';
import type { GetOptions } from './get.js';
import type { InitOptions } from './init.js';
import type { LearnOptions } from './learn.js';
import { anyNumber, CONFIG, decimalOption, wholeNumber } from './options.js';
import type { PredictOptions } from './predict.js';
import type { RunOptions } from './run.js';
import type { SendOptions } from './send.js';

const FILES = 'JSON Lines, a JSON array, CSV or TSV, plain or gzip, or - for standard input';

function atOption(): Option {
  return new Option(
    '--at <time>',
    'let models with a half-life fade until this time: ISO 8601, an epoch number, or now',
  );
}

function opponent(text: string): { model: string; key: string } {
  const named = modelAndKey(text);
  if (named) return named;
  throw new InvalidArgumentError('Name a model and one of its keys, such as pitching/kersc001.');
}

function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError('Use a port up to 65535, or 0 for any that is free.');
}

function withServing(command: Command, aboutPort: string): Command {
  return command
    .option('--port <number>', aboutPort, port)
    .option('--host <address>', 'listen here instead of on loopback, which needs CREDENCE_TOKEN')
    .option(
      '--cors <origin>',
      'let pages of this origin read the feed; may be repeated',
      (origin, others?: string[]) => [...(others ?? []), origin],
    );
}

/** The commands for everyday use. Each is loaded only when it runs, so that none waits for the libraries of the others. */
export function addCommands(program: Command): void {
  withServing(program.command('demo'), 'serve on this port (default: 7070, or any that is free)')
    .description('watch it learn on a web page, from three real data sets or from your own files')
    .argument('[config]', CONFIG)
    .argument('[file...]', FILES)
    .option('--rate <events>', 'replay this many events a second', wholeNumber(1))
    .option('--exit', 'stop at the end of the replay, instead of serving on')
    .addOption(decimalOption())
    .action(async (config: string | undefined, files: string[], options: DemoOptions) =>
      (await import('./demo.js')).demo(config, files, options),
    );

  program
    .command('init')
    .description('print a starter config, worked out from sample events')
    .argument('[file]', FILES)
    .option('--topic <name>', 'sample this Kafka topic instead')
    .option('--services <config>', 'with --topic: a config that says how to reach Kafka and the registry')
    .action(async (file: string | undefined, options: InitOptions) => (await import('./init.js')).init(file, options));

  program
    .command('check')
    .description('check a config, and show what each model takes from a sample')
    .argument('<config>', CONFIG)
    .argument('[file]', FILES)
    .addOption(decimalOption())
    .action(async (config: string, file: string | undefined, options: FileOptions) =>
      (await import('./check.js')).check(config, file, options),
    );

  program
    .command('learn')
    .description('learn from files, with no Kafka or Redis, and print every update')
    .argument('<config>', CONFIG)
    .argument('<file...>', FILES)
    .option('--final', 'print one snapshot for each key instead')
    .addOption(atOption())
    .addOption(decimalOption())
    .action(async (config: string, files: string[], options: LearnOptions) =>
      (await import('./learn.js')).learn(config, files, options),
    );

  program
    .command('score')
    .description('backtest on files: predict each event before learning it')
    .argument('<config>', CONFIG)
    .argument('<file...>', FILES)
    .addOption(decimalOption())
    .action(async (config: string, files: string[], options: FileOptions) =>
      (await import('./score.js')).score(config, files, options),
    );

  withServing(program.command('run'), 'serve the page, the feed, /health and /metrics on this port')
    .description('run a worker; start more to share the load')
    .argument('<config>', CONFIG)
    .option('--threads <count>', 'run this many workers in one process, to use more cores', wholeNumber(1, 256), 1)
    .action(async (config: string, options: RunOptions) => (await import('./run.js')).run(config, options));

  program
    .command('send')
    .description('write the events of files to the input topic')
    .argument('<config>', CONFIG)
    .argument('<file...>', FILES)
    .option('--topic <name>', "the topic, if not the config's one input")
    .option('--key <field>', 'give each record this field as its Kafka key, and spread them over the partitions')
    .option('--partitions <count>', 'for a topic that has to be created (default: 1, or 4 with --key)', wholeNumber(1))
    .option('--wait <seconds>', 'how long to wait for Kafka when it is away', wholeNumber(0), 60)
    .addOption(decimalOption())
    .action(async (config: string, files: string[], options: SendOptions) =>
      (await import('./send.js')).send(config, files, options),
    );

  program
    .command('get')
    .description('print the stored snapshot of one key, or of every key')
    .argument('<config>', CONFIG)
    .argument('<model>', "one of the config's models")
    .argument('[key]', 'the key; put -- before one that starts with a hyphen')
    .option('--sort <field>', 'order by a field of the snapshot, such as n; -mean or -lower puts the best first')
    .option('--min-n <count>', 'leave out keys with fewer observations', wholeNumber(0))
    .option('--limit <count>', 'print at most this many', wholeNumber(1))
    .addOption(atOption())
    .action(async (config: string, model: string, key: string | undefined, options: GetOptions) =>
      (await import('./get.js')).get(config, model, key, options),
    );

  program
    .command('predict')
    .description("print one key's forecast, and answer questions about it")
    .argument('<config>', CONFIG)
    .argument('<model>', "one of the config's models")
    .argument('[key]', 'the key, unless the model has none or --given holds it')
    .option('--given <json>', "a part of an event; with the model's value in it, also how surprising that is")
    .option('--from <file...>', 'learn from these files instead of reading Redis')
    .option('--count <k>', 'the chance of exactly, at least and at most this many', wholeNumber(0))
    .option('--in <m>', 'for --count: over this many tries or events (default: 1)', wholeNumber(1))
    .option('--above <x>', 'the chance that the true rate or mean is above this', anyNumber)
    .option('--above-key <key>', "the chance that it is above this other key's")
    .addOption(
      new Option('--against <model/key>', 'the chance of a success against this opponent, by log5')
        .argParser(opponent)
        .conflicts(['count', 'above', 'aboveKey']),
    )
    .option('--category <name>', 'for a model with categories, the one that the questions are about')
    .addOption(atOption())
    .addOption(decimalOption())
    .action(async (config: string, model: string, key: string | undefined, options: PredictOptions) =>
      (await import('./predict.js')).predict(config, model, key, options),
    );
}
