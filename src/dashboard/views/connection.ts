import { useMemo } from 'preact/hooks';
import { sum } from '../../math/sum.js';
import type { Status } from '../../server/replies.js';
import type { Reply } from '../feed/use-reply.js';
import { counted, duration } from '../format.js';
import type { Tone } from '../parts/figures.js';

interface Connection {
  word: string;
  tone: Tone;
  /** Why what is shown cannot be trusted to be current. */
  warning?: string;
}

const BEHIND_RECORDS = 10_000;
const QUIET_MS = 60_000;

export function lagOf({ lag }: Status): number | undefined {
  return lag ? sum(Object.values(lag)) : undefined;
}

/** How current the page is. */
export function useConnection({ body, problem, receivedAt }: Reply<Status>): Connection {
  const updatedAt = useMemo(Date.now, [body?.updates]);
  if (problem) {
    const age = receivedAt ? ` What is shown is ${duration(Date.now() - receivedAt)} old.` : '';
    return { word: 'Offline', tone: 'bad', warning: `The worker is not answering.${age} Reconnecting…` };
  }
  if (!body) return { word: 'Connecting', tone: 'plain' };
  if (body.status !== 'ok')
    return { word: 'Stale', tone: 'warn', warning: `Figures may be stale: ${body.problems.join('; ')}` };
  const lag = lagOf(body) ?? 0;
  if (lag > BEHIND_RECORDS)
    return { word: 'Behind', tone: 'warn', warning: `Figures are behind the events, by ${counted(lag, 'record')}.` };
  const quietMs = Date.now() - updatedAt;
  return quietMs > QUIET_MS ? { word: `Quiet ${duration(quietMs)}`, tone: 'plain' } : { word: 'Live', tone: 'good' };
}
