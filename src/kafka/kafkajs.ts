// The one place that reaches into kafkajs's internals, which is why its version is pinned.
// kafkajs keeps sockets, TLS, SASL and the calls that carry no records. Its own Fetch and Produce
// are half as fast, leak aborted records, and know nothing of topic ids, so those calls are ours.
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import kafkajs, { type KafkaConfig } from 'kafkajs';
import { requestHeader } from './protocol/wire.js';
import { responseSocket } from './socket.js';

const require = createRequire(import.meta.url);
const internal = <Module>(path: string): Module => require(`kafkajs/src/${path}`) as Module;

/** A request that we encode and decode ourselves. */
export interface Call<Response> {
  name: string;
  apiKey: number;
  version: number;
  /** In parts, so that large ones go to the socket without being copied. */
  body: Buffer[];
  decode(payload: Buffer): Response;
}

interface TopicOffsets<Offset> {
  topic: string;
  partitions: ({ partition: number } & Offset)[];
}

interface InGroup {
  groupId: string;
  memberId: string;
}

/** The calls of kafkajs's Broker that we use. */
export interface BrokerCalls {
  findGroupCoordinator(request: { groupId: string; coordinatorType: 0 }): Promise<{ coordinator: Address }>;
  joinGroup(
    request: InGroup & {
      sessionTimeout: number;
      rebalanceTimeout: number;
      groupProtocols: { name: string; metadata: Buffer }[];
    },
  ): Promise<{ generationId: number; memberId: string; members: { memberId: string; memberMetadata: Buffer }[] }>;
  syncGroup(
    request: InGroup & { generationId: number; groupAssignment: { memberId: string; memberAssignment: Buffer }[] },
  ): Promise<{ memberAssignment: Buffer }>;
  heartbeat(request: InGroup & { groupGenerationId: number }): Promise<unknown>;
  leaveGroup(request: InGroup): Promise<unknown>;
  offsetCommit(
    request: InGroup & { groupGenerationId: number; topics: TopicOffsets<{ offset: string }>[] },
  ): Promise<unknown>;
  offsetFetch(request: {
    groupId: string;
    topics: TopicOffsets<object>[];
  }): Promise<{ responses: TopicOffsets<{ offset: string }>[] }>;
  listOffsets(request: {
    isolationLevel: 0 | 1;
    topics: TopicOffsets<{ timestamp: number }>[];
  }): Promise<{ responses: TopicOffsets<{ offset: string }>[] }>;
  initProducerId(request: {
    transactionalId: null;
    transactionTimeout: number;
  }): Promise<{ producerId: string; producerEpoch: number }>;
}

interface RequestQueue {
  pending: unknown[];
  push(request: { entry: object; expectResponse: true; sendRequest(): void }): void;
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

interface Receiver {
  chunks: Buffer[];
  bytesBuffered: number;
  processData: (this: Receiver, data: Buffer) => void;
}

interface Line {
  socket?: Socket;
  clientId: string;
  requestQueue: RequestQueue;
  /** False again when a SASL session is about to expire. */
  isAuthenticated(): boolean;
  authenticate(): Promise<void>;
  failIfNotConnected(): void;
  nextCorrelationId(): number;
  rejectRequests(error: Error): void;
}

interface ConnectionPool {
  pool: Line[];
  isConnected(): boolean;
  destroy(): Promise<void>;
}

interface Broker extends BrokerCalls {
  versions: Record<number, { minVersion: number; maxVersion: number } | undefined>;
  connect(): Promise<void>;
}

export interface Address {
  host: string;
  port: number;
}

const BrokerClass = internal<new (options: object) => Broker>('broker');
const ConnectionPoolClass = internal<new (options: object) => ConnectionPool>('network/connectionPool');
const logger = new kafkajs.Kafka({ brokers: [], logLevel: kafkajs.logLevel.NOTHING }).logger();

// With nothing queued, kafkajs sets a timer in the past again and again, some 700 times a second.
const { prototype: requestQueue } = internal<{ prototype: RequestQueue }>('network/requestQueue');
const scheduleCheck = requestQueue.scheduleCheckPendingRequests;
requestQueue.scheduleCheckPendingRequests = function (): void {
  if (this.pending.length > 0) scheduleCheck.call(this);
};

// kafkajs keeps an empty remainder after each response, and would copy the next one to join the two.
const { prototype: connection } = internal<{ prototype: Receiver }>('network/connection');
const { processData } = connection;
connection.processData = function (data): void {
  if (this.bytesBuffered === 0) this.chunks = [];
  processData.call(this, data);
};

/** The error that kafkajs would give for a code in a response. */
export const errorOfCode = internal<{ createErrorFromCode: (code: number) => Error }>(
  'protocol/error',
).createErrorFromCode;

/** A connection to one broker. After any failure of the socket it is closed, and never used again. */
export class Connection {
  private readonly sockets: ConnectionPool;
  private readonly broker: Broker;
  private wasOpened = false;

  constructor(address: Address, config: KafkaConfig) {
    this.sockets = new ConnectionPoolClass({ ...config, ...address, logger, socketFactory: responseSocket });
    // The pool's second socket is for fetches, which have connections of their own here.
    this.sockets.pool.fill(this.sockets.pool[0]!);
    this.broker = new BrokerClass({ connectionPool: this.sockets, logger });
  }

  get calls(): BrokerCalls {
    return this.broker;
  }

  /** kafkajs would connect again by itself, once for each call that is waiting, and leak all sockets but the last. */
  get isLost(): boolean {
    return this.wasOpened && !this.sockets.isConnected();
  }

  async open(): Promise<this> {
    await this.broker.connect();
    this.wasOpened = true;
    return this;
  }

  supports({ apiKey, version }: Call<unknown>): boolean {
    const range = this.broker.versions[apiKey];
    return range !== undefined && range.minVersion <= version && version <= range.maxVersion;
  }

  /** It joins kafkajs's queue, which matches the answer and times it out. kafkajs's own `send` would copy the body twice. */
  async send<Response>(call: Call<Response>): Promise<Response> {
    const line = this.sockets.pool[0]!;
    if (!line.isAuthenticated()) await line.authenticate();
    line.failIfNotConnected();
    const { name: apiName, apiKey, version: apiVersion, body } = call;
    const correlationId = line.nextCorrelationId();
    const sendRequest = (): void => {
      const socket = line.socket!;
      socket.cork();
      for (const part of [requestHeader(call, correlationId, line.clientId), ...body]) socket.write(part);
      socket.uncork();
    };
    const { payload } = await new Promise<{ payload: Buffer }>((resolve, reject) => {
      const entry = { apiName, apiKey, apiVersion, correlationId, resolve, reject };
      line.requestQueue.push({ entry, expectResponse: true, sendRequest });
    });
    return call.decode(payload);
  }

  /** kafkajs would first wait for every answer, which a long poll or a dead broker is slow to give. */
  close(): void {
    for (const connection of this.sockets.pool) {
      connection.rejectRequests(new kafkajs.KafkaJSError('the connection was closed'));
      connection.socket?.destroy();
    }
    void this.sockets.destroy();
  }
}
