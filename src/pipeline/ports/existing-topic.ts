import { Outage } from './errors.js';
import type { Log, Topic } from './log.js';

export async function existingTopic(log: Pick<Log, 'topics'>, name: string): Promise<Topic> {
  const found = (await log.topics([name])).get(name);
  if (!found) throw new Outage(`the topic ${name} does not exist yet`);
  return found;
}
