import { Backlog, newestOfEachKey, type Update } from './backlog.js';
import type { Client } from './client.js';
import type { Filter } from './opening.js';

/** The clients that ask for the same updates. Those who keep up are all sent the same bytes. */
export class Channel {
  readonly backlog = new Backlog();
  /** Those who have had no snapshots yet. */
  readonly joining = new Set<Client>();
  isAdmitting = false;
  /** While some are being admitted, the number of the last update before theirs. */
  admittingAfter: number | undefined;
  private readonly live = new Set<Client>();
  /** Each with the number of the last update that it was sent. */
  private readonly behind = new Map<Client, number>();
  private sent = 0;

  /** `offsets` gives the stream's place in the topics, and `wake` asks for a flush. */
  constructor(
    readonly filter: Filter,
    private readonly offsets: () => number[],
    private readonly wake: () => void,
  ) {}

  /** Snapshots make up for what a client missed while it was away. Without them, or for alerts, it needs the records. */
  get isResumable(): boolean {
    return !this.filter.snapshots || this.filter.maxTail !== undefined;
  }

  get clients(): Client[] {
    return [...this.joining, ...this.live, ...this.behind.keys()];
  }

  get isEmpty(): boolean {
    return this.joining.size + this.live.size + this.behind.size === 0;
  }

  /** Sends the new updates to those who have room. With `always` it sends something even if there are none. */
  flush(always = false): void {
    const { backlog, live, behind } = this;
    const updates = backlog.after(this.sent);
    if (live.size > 0 && (updates.length > 0 || always)) {
      const bytes = this.encode(updates);
      for (const client of live) {
        if (client.isFull) this.setAside(client);
        else client.write(bytes);
      }
    }
    this.sent = updates.at(-1)?.number ?? this.sent;
    this.catchUp();
    backlog.trim(Math.min(this.admittingAfter ?? this.sent, ...behind.values()), this.admittingAfter !== undefined);
  }

  /** The channel must have been flushed, and the client sent everything up to then. */
  admit(client: Client): void {
    if (this.joining.delete(client)) this.live.add(client);
  }

  remove(client: Client): void {
    for (const clients of [this.joining, this.live, this.behind]) clients.delete(client);
  }

  encode(updates: Update[]): Buffer {
    const ending = this.isResumable ? `id: ${this.offsets().join('.')}\n\n` : updates.length > 0 ? '' : ':\n\n';
    return Buffer.from(updates.map(({ frame }) => frame).join('') + ending);
  }

  private setAside(client: Client): void {
    this.live.delete(client);
    this.behind.set(client, this.sent);
    client.response.once('drain', this.wake);
  }

  /** Those who have read all that they were sent get the newest of what they have missed. */
  private catchUp(): void {
    const missedAfter = new Map<number, Buffer>();
    for (const [client, had] of this.behind) {
      if (had < this.backlog.lostUpTo) {
        client.end('too many keys have changed since this client last read');
        this.behind.delete(client);
      } else if (client.unsentBytes === 0) {
        if (!missedAfter.has(had)) missedAfter.set(had, this.encode(newestOfEachKey(this.backlog.after(had))));
        client.write(missedAfter.get(had)!);
        this.behind.delete(client);
        this.live.add(client);
      }
    }
  }
}
