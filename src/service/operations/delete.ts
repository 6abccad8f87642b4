import type { Config } from '../../config/schema.js';
import { ownTopics, topicsOf } from '../../config/topics.js';
import { withAdmin } from '../../kafka/admin.js';
import { Halt } from '../../pipeline/ports/errors.js';
import type { Services } from '../services.js';
import { groupMembers } from './members.js';
import type { Operation } from './operation.js';

export async function deletePipeline(config: Config, { log, store }: Services): Promise<Operation | string> {
  const { name } = config;
  const refuseIfRunning = async (): Promise<void> => {
    const { length } = await groupMembers(name, log);
    if (length > 0)
      throw new Halt(
        `The group ${name} has ${length} ${length === 1 ? 'worker' : 'workers'}. Stop them, and then try again.`,
      );
  };
  await refuseIfRunning();

  // An output topic that the config names may be shared with others, so only those under their default names are ours.
  // The ids topic is among them even if the config no longer has ids.
  const withIds = { ...config, input: { id: ['id'] } };
  const ours = ownTopics(topicsOf({ ...withIds, output: { compression: config.output.compression } }));
  const existing = [...(await log.topics(ownTopics(topicsOf(withIds)))).keys()].sort();
  const topics = existing.filter((topic) => ours.includes(topic));
  const spared = existing.filter((topic) => !topics.includes(topic));
  const tasks = await store.tasks();
  if (topics.length + tasks.length === 0) return `There is nothing of ${name} to delete.`;

  return {
    steps: [
      `Delete all that ${name} has learned: ${tasks.length} Redis keys under ${name}:.`,
      ...topics.map((topic) => `Delete the topic ${topic}.`),
      `Delete the consumer group ${name}.`,
      `Leave the input${spared.map((topic) => ` and ${topic}`).join('')} as it is.`,
    ],
    async perform() {
      await refuseIfRunning();
      // Kafka goes first, so that a user who may not delete there has lost nothing.
      await withAdmin(log.cluster.config, `delete the pipeline ${name}`, async (admin) => {
        const { groups } = await admin.listGroups();
        if (groups.some(({ groupId }) => groupId === name)) await admin.deleteGroups([name]);
        if (topics.length > 0) await admin.deleteTopics({ topics });
      });
      for (const task of tasks) await store.deleteTask(task);
      return 'Deleted.';
    },
  };
}
