import { type MonoTypeOperatorFunction, type Observable, retry, type SchedulerLike, throwError, timer } from 'rxjs';
import type { SchemaSource } from '../../events/records/formats/format.js';
import type { RunStudy } from '../studies/job.js';
import type { Monitor } from '../runner/monitor.js';
import type { RouteAside } from '../stages/route-helper.js';
import { Outage } from './errors.js';
import type { Log } from './log.js';
import type { Logger } from './logger.js';
import type { Store } from './store.js';

/** All the I/O, time and randomness that a worker uses, so that a simulation can stand in for the world. */
export interface Runtime {
  readonly log: Log;
  readonly store: Store;
  readonly registry?: SchemaSource;
  readonly scheduler: SchedulerLike;
  readonly logger: Logger;
  readonly monitor?: Monitor;
  /** Never gives the same text twice, in this process or in any other. */
  readonly uniqueId: () => string;
  readonly runStudy: RunStudy;
  /** Gives the event loop a turn. A step that began at once would hold up the last one's append, and then wait for it. */
  readonly letAppendsOut?: () => Promise<unknown>;
  /** Routes a backlog on another core. */
  readonly routeAside?: RouteAside;
}

const RETRY_MS_MIN = 50;
const RETRY_MS_MAX = 2000;

/** A pause that doubles with each failure in a row. */
export function backOff(failures: number, scheduler: SchedulerLike): Observable<unknown> {
  return timer(Math.min(RETRY_MS_MIN * 2 ** (failures - 1), RETRY_MS_MAX), scheduler);
}

/** Tries again for as long as a service is away, and says so unless it is back at once. */
export function waitOutOutages<Value>({
  scheduler,
  logger,
}: Pick<Runtime, 'scheduler' | 'logger'>): MonoTypeOperatorFunction<Value> {
  return retry({
    delay: (error: unknown, failures) => {
      if (!(error instanceof Outage)) return throwError(() => error);
      if (failures >= 4) logger.warn({}, `Waiting: ${error.message}`);
      return backOff(failures, scheduler);
    },
  });
}
