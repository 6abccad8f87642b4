import { learnTaskName } from '../pipeline/stages/tasks.js';
import { COMMIT_FIELD } from '../pipeline/ports/store.js';
import { type Feed, partitionsOf } from './feed.js';
import type { Health } from './replies.js';
import { within } from './within.js';

export const ANSWER_MS = 2000;
export const NO_ANSWER = 'Kafka or Redis does not answer';

export async function healthOf(feeds: readonly Feed[]): Promise<Health> {
  const problems = (await Promise.all(feeds.map(problemsOf))).flat();
  return { status: problems.length > 0 ? 'failing' : 'ok', problems };
}

export async function problemsOf(feed: Feed): Promise<string[]> {
  const { vitals, store } = feed;
  if (vitals.tasks.size > 0) return [...vitals.tasks.values()].flatMap((task) => vitals.trouble(task)?.problem ?? []);
  // A worker with no task has no progress to go by.
  const probes = [partitionsOf(feed, 'predictions'), store.read(learnTaskName(0), [COMMIT_FIELD])];
  try {
    await within(ANSWER_MS, NO_ANSWER, Promise.all(probes));
  } catch (error) {
    return [`The worker is waiting: ${(error as Error).message}`];
  }
  return vitals.hasJoined ? [] : ['The worker has yet to join its group.'];
}
