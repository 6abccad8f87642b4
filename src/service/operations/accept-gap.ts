import type { Config } from '../../config/schema.js';
import { topicsOf } from '../../config/topics.js';
import { Ledger } from '../../pipeline/plan/ledger.js';
import { survey } from '../../pipeline/plan/settle.js';
import type { Services } from '../services.js';
import { findGaps } from './find-gaps.js';
import type { Operation } from './operation.js';

export async function acceptGap(config: Config, services: Services): Promise<Operation | string> {
  const gaps = await findGaps(config, await survey(config, services.log), services);
  if (gaps.length === 0) return 'There is no gap to accept.';
  return {
    steps: [...gaps.map(({ step }) => step), 'The counts stay as they are, and whatever was lost stays uncounted.'],
    async perform() {
      await Ledger.append(
        services.log,
        topicsOf(config).ledger,
        gaps.map(({ entry }) => entry),
      );
      return 'Accepted. Start the workers again; `credence status` lists the gaps.';
    },
  };
}
