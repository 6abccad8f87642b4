import { onTestFinished } from 'vitest';
import { type Config, configSchema } from '../../src/config/schema.js';
import { shardedTopics, topicsOf } from '../../src/config/topics.js';
import { MemoryLog } from '../../src/memory/log.js';
import { MemoryStore } from '../../src/memory/store.js';
import { type RunStudy, studyHere } from '../../src/pipeline/studies/job.js';
import { Clock, Process } from '../simulation/clock.js';
import { Member } from '../simulation/group.js';
import { partitionsOf, readJson, recordsOf, snapshotsOf } from './contents.js';

export const INPUT = { topic: 'events', partition: 0 };
export const IDS = { topic: 'rig.ids', partition: 0 };
export const OBSERVATIONS = { topic: 'rig.observations', partition: 0 };
export const RATE = { type: 'beta', key: 'key', value: 'won' };

/** Long enough for a worker to see a change in the ledger, and to commit what follows from it. */
const SETTLE_MS = 10_000;

export function configOf(models: object, more: object = {}): Config {
  return configSchema.parse({ name: 'rig', input: { topic: INPUT.topic }, shards: 1, models, ...more });
}

export function wins(count: number, key = 'a') {
  return Array.from({ length: count }, () => ({ key, won: true }));
}

/** Events with a kilobyte of key each, and no key twice. */
export function bulkyWins(first: number, count: number) {
  return Array.from({ length: count }, (_, i) => ({ key: String(first + i).padEnd(1000, '.'), won: true }));
}

/** One worker at a time, in memory and in virtual time, where nothing fails unless a test makes it. */
export class Rig<Log extends MemoryLog = MemoryLog> {
  readonly store = new MemoryStore();
  readonly clock = new Clock();
  readonly warnings: string[] = [];
  /** The message of the current worker's halt. */
  halt: string | undefined;
  runStudy: RunStudy = studyHere;
  private member: Member | undefined;
  private idsGiven = 0;

  constructor(
    readonly log = new MemoryLog() as Log,
    private readonly partitions = 1,
  ) {
    void log.createTopic(INPUT.topic, partitions);
    onTestFinished(() => this.member?.die());
  }

  /** Replaces the worker. */
  async start(config: Config) {
    await this.stop();
    const { log, store, runStudy } = this;
    const scheduler = new Process(this.clock);
    const logger = { info: () => undefined, warn: (_: object, message: string) => this.warnings.push(message) };
    const runtime = { log, store, scheduler, logger, runStudy, uniqueId: () => `writer-${++this.idsGiven}` };
    this.halt = undefined;
    this.member = new Member(config, scheduler, runtime, (error) => (this.halt = (error as Error).message));
    const shards = shardedTopics(topicsOf(config)).flatMap((topic) => partitionsOf(topic, config.shards!));
    await this.member.hold([...partitionsOf(INPUT.topic, this.partitions), ...shards]);
    await this.settle();
  }

  async stop() {
    await this.member?.hold([]);
    this.member?.die();
  }

  async send(events: unknown[], partition = 0, recordTimeMs = NaN) {
    await this.log.append({ ...INPUT, partition }, recordsOf(events), recordTimeMs);
    await this.settle();
  }

  settle() {
    return this.clock.advance(SETTLE_MS);
  }

  /** The stored `n` of each key. */
  async counts(model: string, config = this.member!.config) {
    return Object.fromEntries((await snapshotsOf(this.store, config, model)).map(({ key, n }) => [key, n]));
  }

  predictions() {
    return readJson<{ model: string; generation?: number; seq: number } | null>(this.log, 'rig.predictions');
  }

  rejects() {
    return readJson<object>(this.log, 'rig.rejects');
  }
}
