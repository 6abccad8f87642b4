import { asyncScheduler, defer, firstValueFrom, fromEvent, merge, Subject, takeUntil } from 'rxjs';
import type { Config } from '../config/schema.js';
import { topicsOf } from '../config/topics.js';
import { KafkaLog } from '../kafka/log.js';
import { existingTopic } from '../pipeline/ports/existing-topic.js';
import { type Batch, type Log, type Position, positionAt } from '../pipeline/ports/log.js';
import { silentLogger } from '../pipeline/ports/logger.js';
import { RecordCursor } from '../pipeline/ports/records.js';
import { waitOutOutages } from '../pipeline/ports/runtime.js';

const FETCH_BYTES = 256 * 1024;

/** The values of the predictions topic, as text. It waits for Kafka and for the topic, and throws at a Gap. */
export async function* followPredictions(
  config: Config,
  from: 'start' | 'now',
  signal: AbortSignal = new AbortController().signal,
): AsyncGenerator<string> {
  const log = new KafkaLog(config, process.env);
  const topic = topicsOf(config).predictions;
  const closed$ = new Subject<void>();
  /** Undefined once the reader has gone. */
  const patiently = <Result>(attempt: () => Promise<Result>): Promise<Result | undefined> =>
    firstValueFrom(
      defer(attempt).pipe(
        waitOutOutages({ scheduler: asyncScheduler, logger: silentLogger }),
        takeUntil(merge(closed$, fromEvent(signal, 'abort'))),
      ),
      { defaultValue: undefined },
    );
  const fetches: Promise<{ partition: number; batch: Batch } | undefined>[] = [];
  const fetch = (partition: number, position: Position): void => {
    fetches[partition] = patiently(async () => {
      return {
        partition,
        batch: await log.fetch({ topic, partition }, position, { bytesMax: FETCH_BYTES, wait: true }),
      };
    });
    // A failure is met in the race below, however long the reader takes to come back to it.
    fetches[partition].catch(() => undefined);
  };

  try {
    const positions = signal.aborted ? undefined : await patiently(() => firstPositions(log, topic, from));
    positions?.forEach((position, partition) => fetch(partition, position));
    for (let turn = 0; positions && !signal.aborted; turn = (turn + 1) % fetches.length) {
      // Of those that are ready, a race takes the first, so each partition is first in turn.
      const ready = await Promise.race([...fetches.slice(turn), ...fetches.slice(0, turn)]);
      if (!ready) return;
      const { runs, from, next } = ready.batch;
      fetch(ready.partition, next);
      for (const cursor = new RecordCursor(runs, from.offset); cursor.next();)
        if (cursor.value) yield cursor.value.toString();
    }
  } finally {
    closed$.next();
    log.close();
  }
}

async function firstPositions(log: Log, topic: string, from: 'start' | 'now'): Promise<Position[]> {
  const found = await existingTopic(log, topic);
  return Promise.all(
    Array.from({ length: found.partitions }, async (_, partition) => {
      const { start, end } = await log.bounds({ topic, partition });
      return positionAt(found.id, from === 'start' ? start : end);
    }),
  );
}
