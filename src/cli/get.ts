import { loadConfig } from '../config/load.js';
import { onlyKeyOf } from '../config/models.js';
import { ONLY_KEY } from '../fields/key.js';
import { type Snapshot, SnapshotReader } from '../pipeline/snapshots.js';
import { RedisStore } from '../redis/store.js';
import { type AtOption, timeOf } from '../questions/at.js';
import { rank } from '../questions/ranking.js';
import { checkModelName } from './model-choice.js';
import { printSnapshots } from './output/results.js';
import { say } from './output/streams.js';

export interface GetOptions extends AtOption {
  sort?: string;
  minN?: number;
  limit?: number;
}

export async function get(
  configFile: string,
  model: string,
  key: string | undefined,
  options: GetOptions,
): Promise<void> {
  const config = loadConfig(configFile);
  checkModelName(config, configFile, model);
  const atMs = timeOf(options);
  const store = new RedisStore(config, process.env);
  try {
    const reader = await SnapshotReader.open(store, config, model, atMs);
    const onlyKey = key ?? onlyKeyOf(config, model);
    if (onlyKey !== undefined) {
      const snapshot = await reader.one(onlyKey);
      if (snapshot.seq === 0) say(`Nothing is stored yet for ${model}/${onlyKey}, so this is the prior.`);
      await printSnapshots(model, [JSON.stringify(snapshot)]);
    } else if ((await printEveryKey(model, reader, options)) === 0) {
      const { prior } = await reader.one(ONLY_KEY);
      say(
        `Nothing is stored yet for ${model}, so every key has the prior${prior ? `, ${JSON.stringify(prior)}` : ''}.`,
      );
    }
  } finally {
    store.close();
  }
}

/** Gives how many keys it looked at. */
async function printEveryKey(model: string, reader: SnapshotReader, options: GetOptions): Promise<number> {
  const { sort, minN = 0, limit = Infinity } = options;
  let seen = 0;
  async function* wanted(): AsyncGenerator<Snapshot[]> {
    for await (const page of reader.all()) {
      seen += page.length;
      yield page.filter(({ n }) => n >= minN);
    }
  }

  if (sort !== undefined) {
    await printSnapshots(model, await rank(wanted(), { sort, limit }));
    return seen;
  }
  let left = limit;
  for await (const page of wanted()) {
    await printSnapshots(
      model,
      page.slice(0, left).map((snapshot) => JSON.stringify(snapshot)),
    );
    if ((left -= page.length) <= 0) break;
  }
  return seen;
}
