import { setImmediate } from 'node:timers/promises';
import type { Logger } from '../../pipeline/ports/logger.js';
import { Gap, Outage } from '../../pipeline/ports/errors.js';
import type { RecordCursor } from '../../pipeline/ports/records.js';
import { type Feed, feedOf } from '../feed.js';
import { coalesced, oneAtATime, Pacer } from '../pacing.js';
import { failureOf, Refusal } from '../refusal.js';
import { admitJoiners } from './admission.js';
import { Channel } from './channel.js';
import type { Client } from './client.js';
import { Follower } from './follower.js';
import { Interests } from './interests.js';
import type { Filter } from './opening.js';
import { storeCatchesUp } from './settling.js';
import { shed } from './shedding.js';

export const CLIENTS_MAX = 2000;
const HEARTBEAT_MS = 5000;

/** Hands the predictions to the stream's clients. It reads them only while there are any. */
export class Hub {
  clients = 0;
  private readonly channels = new Map<string, Channel>();
  private readonly interests = new Interests();
  private readonly unflushed = new Set<Channel>();
  private readonly pacer = new Pacer();
  private readonly inTurn = oneAtATime();
  private readonly settlers: Map<Feed, () => Promise<void>>;
  private following: { opened: Promise<Follower>; follower?: Follower; heartbeat: NodeJS.Timeout } | undefined;

  constructor(
    private readonly feeds: readonly Feed[],
    private readonly logger: Logger,
  ) {
    this.settlers = new Map(feeds.map((feed) => [feed, coalesced(() => storeCatchesUp(feed))]));
  }

  checkRoom(): void {
    if (this.clients >= CLIENTS_MAX)
      throw new Refusal(503, `This worker has ${CLIENTS_MAX} streams open, its most. Connect to another.`);
  }

  join(client: Client, filter: Filter): void {
    const name = JSON.stringify(filter);
    const offsets = (): number[] => this.following?.follower?.offsets ?? [];
    const channel: Channel = this.channels.get(name) ?? new Channel(filter, offsets, () => this.flushSoon(channel));
    this.channels.set(name, channel);
    this.interests.add(channel);
    channel.joining.add(client);
    this.clients++;
    // A response that waits behind another on its connection never hears that this has closed.
    client.response.req.socket.once('close', () => {
      this.clients--;
      channel.remove(client);
      if (!channel.isEmpty || this.channels.get(name) !== channel) return;
      this.channels.delete(name);
      this.interests.remove(channel);
    });
    void this.admit(channel);
  }

  /** Ends every stream, and stops reading. */
  close(message: string): void {
    for (const channel of this.channels.values()) {
      for (const client of channel.clients) client.end(message);
      this.interests.remove(channel);
    }
    this.channels.clear();
    clearInterval(this.following?.heartbeat);
    this.following?.opened.then(
      (follower) => follower.close(),
      () => undefined,
    );
    this.following = undefined;
  }

  /** Clients that come while others are being admitted wait, and are then admitted together. */
  private async admit(channel: Channel): Promise<void> {
    if (channel.isAdmitting) return;
    channel.isAdmitting = true;
    const feeds = new Set(channel.filter.models.map((model) => feedOf(this.feeds, model)));
    const settle = (): Promise<unknown> => Promise.all([...feeds].map((feed) => this.settlers.get(feed)!()));
    try {
      const follower = await this.follow();
      while (channel.joining.size > 0) {
        await admitJoiners(channel, {
          feeds: this.feeds,
          follower,
          settle,
          interests: this.interests,
          inTurn: this.inTurn,
        });
        shed([...this.channels.values()]);
      }
    } catch (error) {
      const { message } = failureOf(error, this.logger);
      for (const client of channel.joining) client.end(message);
      channel.joining.clear();
    }
    channel.isAdmitting = false;
  }

  private follow(): Promise<Follower> {
    if (this.following) return this.following.opened;
    const failed = (error: unknown): void => {
      const cause = error instanceof Gap ? new Outage(`the predictions do not go on: ${error.message}`) : error;
      if (this.following === following) this.close(failureOf(cause, this.logger).message);
    };
    const beat = (): void => {
      if (this.clients === 0) return this.close('');
      for (const channel of this.channels.values()) channel.flush(true);
      shed([...this.channels.values()]);
      following.follower?.reachEnd().catch(failed);
    };
    const following: NonNullable<Hub['following']> = {
      opened: Follower.open(this.feeds, { record: (record) => this.dispatch(record), failed }),
      heartbeat: setInterval(beat, HEARTBEAT_MS).unref(),
    };
    following.opened.then((follower) => (following.follower = follower), failed);
    return (this.following = following).opened;
  }

  private dispatch(record: RecordCursor): void {
    this.interests.match(record, (channel, update) => {
      channel.backlog.add(update);
      this.flushSoon(channel);
    });
  }

  private flushSoon(channel: Channel): void {
    if (this.unflushed.size === 0) void this.flush();
    this.unflushed.add(channel);
  }

  /** The more clients there are, the longer it rests, and the more each write carries. */
  private readonly flush = coalesced(async () => {
    const startedAtMs = performance.now();
    for (const channel of this.unflushed) channel.flush();
    this.unflushed.clear();
    // Node holds the writes back until the end of this turn.
    await setImmediate();
    await this.pacer.rest(startedAtMs);
  });
}
