import type { ModelType } from '../model.js';
import { DiscoveredDirichlet } from './discovered.js';
import { ListedDirichlet } from './listed.js';
import { settings } from './settings.js';

export const dirichlet: ModelType<typeof settings> = {
  settings,
  adjustable: [],
  create: (given, context) =>
    given.categories ? new ListedDirichlet(given, context) : new DiscoveredDirichlet(given, context),
};
