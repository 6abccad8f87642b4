import { loadConfig } from '../config/load.js';
import { FileInput, type FileOptions } from './file-input.js';
import { describeModels, type Example, type ModelUse, trySample } from './model-use.js';
import { print, say } from './output/streams.js';
import { type Column, table } from './output/table.js';
import { counted, printable, shortText, withCommas } from './output/text.js';

export async function check(configFile: string, file: string | undefined, options: FileOptions): Promise<void> {
  const config = loadConfig(configFile);
  const input = file === undefined ? undefined : new FileInput(config, [file], options);
  say(`${configFile} is valid.`);
  const uses = input ? await trySample(config, input) : describeModels(config);
  await print(
    process.stdout.isTTY ? uses.map(describe).join('\n') : uses.map((use) => `${JSON.stringify(use)}\n`).join(''),
  );
}

function describe({ model, type, fields, sample }: ModelUse): string {
  const title = printable(`${model} (${type}) reads ${fields.join(', ')}`);
  if (!sample) return title + '\n';
  const { events, taken, keys, skipped, rejected, neverSeen, examples } = sample;
  const nearest = new Map(Object.entries(sample.nearest));
  const { repeats, corrections, removals, outdated } = sample;
  const columns: Column<Example>[] = [
    { title: 'line', align: 'right', cell: ({ line }) => String(line) },
    ...fields.map((field): Column<Example> => {
      return { title: shortText(field), align: 'left', cell: ({ values }) => shortText(values[field] ?? '') };
    }),
  ];
  const details = [
    `takes ${withCommas(taken)} of ${counted(events, 'event')}, for ${counted(keys, 'key')}`,
    ...(repeats ? [`ignores ${counted(repeats, 'repeat')}`] : []),
    ...(outdated ? [`ignores ${counted(outdated, 'outdated version')}`] : []),
    ...(corrections ? [`applies ${counted(corrections, 'correction')}`] : []),
    ...(removals ? [`takes back ${withCommas(removals)} that were deleted or no longer meet its where`] : []),
    ...(skipped > 0
      ? [`skips ${withCommas(skipped)} by its where${removals === undefined ? '' : ', or as deletes of nothing'}`]
      : []),
    ...Object.entries(rejected).map(([reason, count]) => `rejects ${withCommas(count)} as ${reason}`),
    ...neverSeen.map((field) =>
      printable(
        `no event has a value for ${field}${nearest.has(field) ? `. Did you mean ${nearest.get(field)}?` : ''}`,
      ),
    ),
    ...(examples.length > 0 ? table(examples, columns).split('\n') : []),
  ];
  return [title, ...details.map((line) => `  ${line}`), ''].join('\n');
}
