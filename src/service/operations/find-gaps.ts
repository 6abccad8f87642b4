import type { Config } from '../../config/schema.js';
import type { GapEntry, Ledger } from '../../pipeline/plan/ledger.js';
import type { Survey } from '../../pipeline/plan/settle.js';
import { Gap } from '../../pipeline/ports/errors.js';
import { type Log, type Position, positionAt, type Source } from '../../pipeline/ports/log.js';
import { fetchChecked } from '../../pipeline/runner/gaps.js';
import type { Services } from '../services.js';
import { readTask, type StoredTask } from './stored-tasks.js';

/** A worker that halts on a bad batch has read a little further than it has committed, so the search reads on too. */
const SEARCHED_BYTES_MAX = 1024 * 1024 * 1024;
const FETCH_BYTES = 4 * 1024 * 1024;

export interface FoundGap {
  task: StoredTask;
  entry: GapEntry;
  /** A sentence for the operator. */
  step: string;
}

/** The gaps that would halt a worker, and that no one has accepted. */
export async function findGaps(
  config: Config,
  { ledger, sources }: Survey,
  { log, store }: Services,
): Promise<FoundGap[]> {
  const found: FoundGap[] = [];
  for (const source of sources) {
    const task = await readTask(config, ledger, source, store);
    const starts = task.checkpoint
      ? task.positions.filter((position) => position !== undefined)
      : await startsWithoutState(task, ledger, log);
    for (const start of new Map(starts.map((position) => [JSON.stringify(position), position])).values()) {
      for await (const [from, gap] of gapsAfter(start, source, ledger, log)) {
        const { topic, partition } = source;
        const entry: GapEntry = {
          type: 'gap',
          topic,
          partition,
          reason: gap.reason,
          from,
          resume: gap.resume,
          acceptedAt: new Date().toISOString(),
        };
        const step = `In partition ${partition} of ${topic}, ${gap.message}. Go on from offset ${gap.resume.offset}.`;
        if (!found.some((other) => other.step === step)) found.push({ task, entry, step });
      }
    }
  }
  return found;
}

async function startsWithoutState({ stage, source }: StoredTask, ledger: Ledger, log: Log): Promise<Position[]> {
  if (stage !== 'route') return ledger.topicIds.has(source.topic) ? [ledger.firstPosition(source.topic)] : [];
  const mirrored = await log.mirroredOffset(source);
  return mirrored === undefined ? [] : [positionAt(source.topicId, mirrored)];
}

async function* gapsAfter(start: Position, source: Source, ledger: Ledger, log: Log): AsyncGenerator<[Position, Gap]> {
  const { end } = await log.bounds(source);
  let from = start;
  let bytes = 0;
  do {
    try {
      const { runs, next } = await fetchChecked(log, source, from, { bytesMax: FETCH_BYTES, wait: false });
      for (const run of runs) bytes += run.bytes.length;
      from = next;
    } catch (error) {
      if (!(error instanceof Gap)) throw error;
      const accepted = ledger.acceptedResume(source, from, error);
      if (!accepted) yield [from, error];
      from = accepted ?? error.resume;
    }
  } while (from.offset < end && bytes < SEARCHED_BYTES_MAX);
}
