import type { Feed } from '../feed.js';
import { Backlog, type Update } from './backlog.js';
import type { Channel } from './channel.js';
import type { Follower } from './follower.js';
import { eventFrame, RETRY } from './frames.js';
import { Interests } from './interests.js';
import { Opening } from './opening.js';

export interface Surroundings {
  feeds: readonly Feed[];
  follower: Follower;
  interests: Interests;
  /** Settles once the store holds all that is published now. */
  settle: () => Promise<unknown>;
  /** Runs one thing at a time, so that only one large opening is being built. */
  inTurn: (work: () => Promise<void>) => Promise<void>;
}

/**
 * Sends a channel's new clients their snapshots and what follows them, with no gap and no repeat:
 * 1. Updates are kept from here on.
 * 2. The store catches up with here, so no update falls between it and those that are kept.
 * 3. The snapshots are read.
 * 4. The stream catches up with them, so all the updates that they hold are among those kept, and can be left out.
 */
export async function admitJoiners(channel: Channel, surroundings: Surroundings): Promise<void> {
  const { feeds, follower, interests, settle, inTurn } = surroundings;
  const { filter, backlog } = channel;
  // Those who broke off at the same place have missed the same.
  const resuming = channel.isResumable ? [...channel.joining].find(({ lastOffsets }) => lastOffsets) : undefined;
  const clients = [...channel.joining].filter(
    ({ lastOffsets }) => !resuming || lastOffsets?.join() === resuming.lastOffsets!.join(),
  );
  // A client may come from a worker whose stream was further on.
  if (channel.isResumable) await follower.reachEnd();
  const after = (channel.admittingAfter = interests.count);
  const offsets = follower.offsets;

  const open = async (): Promise<void> => {
    const missed = resuming && (await missedBetween(resuming.lastOffsets!, offsets, channel, follower));
    const opening = new Opening();
    if (filter.snapshots) {
      await opening.read(feeds, filter);
      await follower.reachEnd();
    }

    channel.flush();
    const kept = backlog.after(after);
    // An alert is news even if a snapshot is newer.
    const updates = filter.maxTail === undefined ? opening.newerOf(kept) : kept;
    const complete = opening.isComplete && backlog.thinnedUpTo <= after && (missed?.isWhole ?? true);
    const ready = eventFrame('ready', { snapshots: opening.frames.length, complete });
    const bytes = Buffer.concat([
      Buffer.from(RETRY + opening.frames.join('') + ready),
      channel.encode([...(missed?.updates ?? []), ...updates]),
    ]);
    for (const client of clients) {
      client.write(bytes);
      channel.admit(client);
    }
  };

  try {
    if (filter.snapshots) await settle();
    const mayBeLarge = resuming || (filter.snapshots && filter.keys.length === 0);
    await (mayBeLarge ? inTurn(open) : open());
  } finally {
    channel.admittingAfter = undefined;
  }
}

async function missedBetween(
  from: number[],
  to: number[],
  channel: Channel,
  follower: Follower,
): Promise<{ updates: Update[]; isWhole: boolean }> {
  const interests = new Interests();
  const missed = new Backlog();
  interests.add(channel);
  const isWhole = await follower.replay(from, to, (record) =>
    interests.match(record, (_, update) => {
      missed.add(update);
      missed.trim(0, true);
    }),
  );
  return { updates: missed.after(0), isWhole: isWhole && missed.thinnedUpTo === 0 };
}
