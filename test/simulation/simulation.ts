import { Span } from '../../src/bytes/span.js';
import type { Config } from '../../src/config/schema.js';
import { shardedTopics, topicsOf } from '../../src/config/topics.js';
import { silentLogger } from '../../src/pipeline/ports/logger.js';
import { RecordWriter } from '../../src/pipeline/ports/records.js';
import { RouteHelper, type RouteJob } from '../../src/pipeline/stages/route-helper.js';
import type { ShardProgress } from '../../src/pipeline/stages/shard-stage.js';
import { taskName } from '../../src/pipeline/stages/tasks.js';
import { type StudyJob, studyHere } from '../../src/pipeline/studies/job.js';
import { END_MS } from '../corrections/feed.js';
import { checkpointOf, partitionsOf, recordsOf, routeProgress } from '../pipeline/contents.js';
import { Clock, Process } from './clock.js';
import { Group, Member } from './group.js';
import { Network } from './network.js';
import { Random } from './random.js';
import { drawScenario, type Fault, INPUT, type Input, type Scenario } from './scenario.js';

const CATCH_UP_MS_MAX = 120_000;
/** Long enough for the last refit of a stream that has stopped, even if it waits for a frozen worker. */
const LAST_FIT_MS = 12_000;

/** Real workers in a world that fails at random for a while, and then heals. */
export class Simulation {
  readonly scenario: Scenario;
  readonly network: Network;
  /** By input partition and offset. Records of different partitions never tie. */
  readonly recordTimesMs: number[][] = [];
  private readonly random: Random;
  private readonly clock = new Clock();
  private readonly group: Group;
  private readonly halts: unknown[] = [];
  private idsGiven = 0;

  constructor(seed: number, draw: (random: Random) => Scenario = drawScenario) {
    const random = (this.random = new Random(seed));
    const scenario = (this.scenario = draw(random));
    // Faults follow requests, so that they strike while there is work under way.
    this.network = new Network(scenario, random, () => {
      if (scenario.faults.length === 0 || !random.chance(scenario.faultsPerRequest)) return;
      this.clock.after(random.int(0, 4), () => this.network.isHealthy || this.strike(random.pick(scenario.faults)));
    });
    const inputs = partitionsOf(INPUT, scenario.partitions.length);
    this.group = new Group([...inputs, ...this.shards()], random);
  }

  async run() {
    const { scenario, network, group } = this;
    await this.scheduleInput();
    if (scenario.hasForeignTail) await this.leaveForeignTail();
    for (let i = 0; i < scenario.workers; i++) this.startMember(scenario.oldConfig);
    this.rebalance();
    await this.clock.advance(scenario.durationMs);

    network.isHealthy = true;
    for (const member of group.members) if (member.config !== scenario.newConfig) this.replace(member, 'restart');
    void group.rebalanceGracefully();
    await this.catchUp();
    const lingersMs = scenario.feed?.isFitted ? LAST_FIT_MS : scenario.lingersMs;
    if (lingersMs) {
      await this.clock.advance(lingersMs);
      await this.catchUp();
    }
    if (!scenario.endsInRollback) return;
    // No request is under way now, and no event is coming that would make a task look at the store.
    this.strike('rollback');
    await this.catchUp();
  }

  private shards() {
    const { newConfig, shards } = this.scenario;
    return shardedTopics(topicsOf(newConfig)).flatMap((topic) => partitionsOf(topic, shards));
  }

  private async scheduleInput() {
    const { scenario, random, network } = this;
    await network.log.createTopic(INPUT, scenario.partitions.length);
    scenario.partitions.forEach((inputs, partition) => {
      const { arrivalOf } = scenario;
      const runs: Input[][] = [];
      for (let at = 0; at < inputs.length; at += runs.at(-1)!.length) {
        const run = inputs.slice(at, at + random.int(1, scenario.isLarge ? 1500 : 12));
        runs.push(run.filter((input) => arrivalOf?.(input) === arrivalOf?.(run[0]!)));
      }
      const timesMs = runs
        .map(([first]) => arrivalOf?.(first!) ?? random.int(0, scenario.durationMs))
        .sort((a, b) => a - b);
      this.recordTimesMs[partition] = runs.flatMap((run, i) => {
        const records = recordsOf(run);
        // A producer's clock may step back.
        const stampMs = END_MS + (timesMs[i]! + random.int(0, 300)) * scenario.partitions.length + partition;
        this.clock.after(timesMs[i]!, () => void network.log.append({ topic: INPUT, partition }, records, stampMs));
        return Array<number>(records.count).fill(stampMs);
      });
    });
  }

  /** What a deleted pipeline leaves in a predictions topic that outlives it. */
  private async leaveForeignTail() {
    const { scenario, network } = this;
    const { predictions } = topicsOf(scenario.newConfig);
    await network.log.createTopic(predictions, scenario.shards);
    const records = new RecordWriter().add(null, new Span());
    records.addHeader('credence-place', 'another-topic 0 5 0');
    const tail = records.take();
    for (const partition of partitionsOf(predictions, scenario.shards)) await network.log.append(partition, tail);
  }

  private strike(fault: Fault) {
    const { random } = this;
    const member = random.pick(this.group.members);
    if (fault === 'rollback') {
      const depths = random.pick([[Infinity], [1], [0, 1, 2, 5, Infinity]]);
      return this.network.store.rollBack(() => random.pick(depths));
    }
    if (fault === 'freeze') member.process.frozenUntilMs = this.clock.nowMs + random.int(50, 2500);
    else if (fault !== 'rebalance') this.replace(member, fault);
    this.rebalance();
  }

  private replace(member: Member, how: 'crash' | 'restart') {
    const { oldConfig, newConfig } = this.scenario;
    if (how === 'crash') member.die();
    else member.isLeaving = true;
    this.startMember(this.network.isHealthy ? newConfig : this.random.pick([oldConfig, newConfig]));
  }

  private rebalance() {
    if (this.scenario.isGentle || this.random.chance(0.3)) void this.group.rebalanceGracefully();
    else this.group.rebalanceAbruptly();
  }

  private startMember(config: Config) {
    const process = new Process(this.clock);
    const uniqueId = () => `writer-${++this.idsGiven}`;
    const runStudy = async (job: StudyJob) => {
      await new Promise<void>((resolve) => process.after(this.random.pick([1, 50, 700]), resolve));
      return studyHere(job);
    };
    // Another thread routes some batches, and the task commits and ticks while it does.
    const helper = new RouteHelper(() => undefined);
    const routeAside = async (job: RouteJob) => {
      if (this.random.chance(0.6)) return undefined;
      const slices = await helper.route({ ...job, progress: structuredClone(job.progress) });
      await new Promise<void>((resolve) => process.after(this.random.pick([0, 1, 150]), resolve));
      return slices;
    };
    const world = this.network.connect(process);
    const runtime = { ...world, scheduler: process, logger: silentLogger, uniqueId, runStudy, routeAside };
    this.group.join(new Member(config, process, runtime, (halt) => this.halts.push(halt)));
  }

  private async catchUp() {
    const deadlineMs = this.clock.nowMs + CATCH_UP_MS_MAX;
    do {
      await this.clock.advance(250);
      if (this.halts.length > 0) throw new Error(`A worker halted: ${String(this.halts[0])}`, { cause: this.halts[0] });
      if (this.clock.nowMs > deadlineMs) throw new Error('The pipeline has stalled');
    } while (!(await this.isCaughtUp()));
  }

  private async isCaughtUp() {
    const { log, store, writesInFlight } = this.network;
    const { partitions, newConfig } = this.scenario;
    if (writesInFlight > 0 || this.group.isRebalancing) return false;
    for (const [partition, inputs] of partitions.entries()) {
      const positions = Object.values(routeProgress(store, INPUT, partition)?.positions ?? {});
      const done = positions.filter(({ offset }) => offset === inputs.length);
      if (done.length < Object.keys(newConfig.models).length) return false;
    }
    for (const shard of this.shards()) {
      const progress = checkpointOf<ShardProgress>(store, taskName(shard, topicsOf(newConfig)))?.progress;
      if (!progress || progress.position.offset < (await log.bounds(shard)).end) return false;
    }
    return true;
  }
}
