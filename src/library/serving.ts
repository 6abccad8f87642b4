// Apart from work.ts, so that the demo can serve without loading the clients of Kafka and Redis.
import type { Access } from '../server/access.js';
import type { WorkerOptions } from './worker.js';

export type ServingOptions = Pick<WorkerOptions, 'port' | 'host' | 'cors' | 'token'>;

export function accessOf({ host, cors, token }: ServingOptions, port: number): Access {
  return { host, port, cors, token: token ?? (process.env.CREDENCE_TOKEN || undefined) };
}
