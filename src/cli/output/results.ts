import { ByteWriter } from '../../bytes/writer.js';
import type { ExperimentSnapshot } from '../../models/experiment/result.js';
import type { Run } from '../../pipeline/ports/log.js';
import { RecordCursor } from '../../pipeline/ports/records.js';
import { describeCoefficients, hasCoefficients } from './coefficients.js';
import { type Shown, SNAPSHOT_COLUMNS, UPDATE_COLUMNS } from './columns.js';
import { isExperiment } from './experiment/figures.js';
import { describeExperiment } from './experiment/report.js';
import { print } from './streams.js';
import { type Column, table } from './table.js';
import { printable } from './text.js';

/** A long table repeats its titles this often. */
const PAGE_ROWS = 100;
const LINES_PER_WRITE = 1000;
const LINE_FEED = 0x0a;

const lines = new ByteWriter();

/** Predictions as they would be on the topic, one to a line, or as a table on a terminal. */
export async function printUpdates(predictions: Run[]): Promise<void> {
  for (const cursor = new RecordCursor(predictions); cursor.next();) {
    const { bytes, start, end } = cursor.value!;
    lines.copy(bytes, start, end).byte(LINE_FEED);
  }
  const output = lines.take();
  if (process.stdout.isTTY) await printTables(output.toString().split('\n').slice(0, -1), UPDATE_COLUMNS);
  else if (output.length > 0) await print(output);
}

/** One model's snapshots, each given as its JSON. */
export async function printSnapshots(model: string, snapshots: string[]): Promise<void> {
  if (process.stdout.isTTY) return drawSnapshots(model, snapshots);
  for (let first = 0; first < snapshots.length; first += LINES_PER_WRITE)
    await print(`${snapshots.slice(first, first + LINES_PER_WRITE).join('\n')}\n`);
}

async function drawSnapshots(model: string, snapshots: string[]): Promise<void> {
  const first = JSON.parse(snapshots[0] ?? '{}') as object;
  if (hasCoefficients(first))
    return print(snapshots.map((json) => describeCoefficients(JSON.parse(json) as Shown)).join(''));
  if (!isExperiment(first)) return printTables(snapshots, SNAPSHOT_COLUMNS, `${printable(model)}\n`);
  for (const json of snapshots) await print(describeExperiment(JSON.parse(json) as Shown & ExperimentSnapshot));
}

async function printTables(records: string[], columns: Column<Shown>[], title = ''): Promise<void> {
  for (let first = 0; first < records.length; first += PAGE_ROWS) {
    const rows = records.slice(first, first + PAGE_ROWS).map((json) => JSON.parse(json) as Shown);
    await print(`${title}${table(rows, columns)}\n\n`);
  }
}
