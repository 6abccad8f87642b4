import { Halt, Outage } from '../pipeline/ports/errors.js';
import type { Partition } from '../pipeline/ports/log.js';
import { classify } from './errors.js';
import { type Address, type Call, Connection, errorOfCode } from './kafkajs.js';
import { type Metadata, metadataCall, type TopicMetadata } from './protocol/metadata.js';
import type { ClientConfig } from './settings.js';

const UNKNOWN_TOPIC = 3;

export interface Leader extends Address {
  epoch: number;
}

/** Knows the brokers, who leads each partition, and keeps connections to them. */
export class Cluster {
  private readonly seeds: Address[];
  private brokers = new Map<number, Address>();
  private readonly topics = new Map<string, Promise<TopicMetadata | undefined>>();
  private readonly connections = new Map<string, { connection: Connection; opened: Promise<Connection> }>();
  private preferred = 0;
  private isClosed = false;

  constructor(readonly config: ClientConfig) {
    this.seeds = config.brokers.map((broker) => ({ host: broker.split(':')[0]!, port: Number(broker.split(':')[1]) }));
  }

  /** Fresh metadata, without the topics that do not exist. */
  async metadata(names: string[]): Promise<Metadata> {
    const { brokers, topics } = await this.anyBroker('describe topics', (connection) =>
      send(connection, metadataCall(names)),
    );
    this.brokers = brokers;
    const failed = topics.find(({ errorCode }) => errorCode !== 0 && errorCode !== UNKNOWN_TOPIC);
    if (failed) throw classify(errorOfCode(failed.errorCode), `describe the topic ${failed.name}`);
    const existing = topics.filter(({ errorCode }) => errorCode === 0);
    for (const topic of existing) this.topics.set(topic.name, Promise.resolve(topic));
    return { brokers, topics: existing };
  }

  async leader({ topic, partition }: Partition): Promise<Leader> {
    if (!this.topics.has(topic))
      this.topics.set(
        topic,
        this.metadata([topic]).then(({ topics }) => topics[0]),
      );
    try {
      const known = (await this.topics.get(topic))?.partitions[partition];
      const address = known && this.brokers.get(known.leader);
      if (address) return { host: address.host, port: address.port, epoch: known.leaderEpoch };
      throw new Outage(`partition ${partition} of ${topic} ${known ? 'has no leader' : 'does not exist'}`);
    } catch (error) {
      throw this.failure(error, topic, 'find a leader');
    }
  }

  /** Classifies a failed call, and forgets the topic's leaders, since one of them may have moved. */
  failure(error: unknown, topic: string, doing: string): Error {
    this.topics.delete(topic);
    return classify(error, doing);
  }

  /** A broker answers one request at a time on a connection, so calls that must not wait for each other use different lanes. */
  async use<Result>(
    { host, port }: Address,
    lane: string,
    action: (connection: Connection) => Promise<Result>,
  ): Promise<Result> {
    if (this.isClosed) throw new Outage('the Kafka client is closed');
    const name = `${host}:${port} ${lane}`;
    if (this.connections.get(name)?.connection.isLost ?? true) {
      const connection = new Connection({ host, port }, this.config);
      this.connections.set(name, { connection, opened: connection.open() });
    }
    const held = this.connections.get(name)!;
    let isOpen = false;
    try {
      await held.opened;
      isOpen = true;
      return await action(held.connection);
    } catch (error) {
      if (isOpen && (error as Error).name === 'KafkaJSProtocolError') throw error;
      if (this.connections.get(name) === held) this.connections.delete(name);
      held.connection.close();
      throw error;
    }
  }

  /** Tries each known broker once, starting with the one that answered last. */
  async anyBroker<Result>(doing: string, action: (connection: Connection) => Promise<Result>): Promise<Result> {
    const candidates = [...this.seeds, ...this.brokers.values()];
    for (let tried = 0, first = this.preferred; ; tried++) {
      const index = (first + tried) % candidates.length;
      const { host, port } = candidates[index]!;
      try {
        const result = await this.use({ host, port }, 'control', action);
        this.preferred = index;
        return result;
      } catch (thrown) {
        const error = classify(thrown, `${doing} at ${host}:${port}`);
        if (!(error instanceof Outage) || tried + 1 === candidates.length) throw error;
      }
    }
  }

  async coordinator(groupId: string): Promise<Address> {
    const found = await this.anyBroker(`find the group ${groupId}`, ({ calls }) =>
      calls.findGroupCoordinator({ groupId, coordinatorType: 0 }),
    );
    return found.coordinator;
  }

  close(): void {
    this.isClosed = true;
    for (const { connection } of this.connections.values()) connection.close();
  }
}

export function send<Response>(connection: Connection, call: Call<Response>): Promise<Response> {
  if (connection.supports(call)) return connection.send(call);
  throw new Halt(`The broker lacks version ${call.version} of ${call.name}. Credence needs Kafka 3.1 or later.`);
}
