import type { Config } from '../../config/schema.js';
import type { Topics } from '../../config/topics.js';
import type { Assessment, Model } from '../../models/model.js';
import type { ModelSettings } from '../../models/registry.js';
import type { SourceTimes } from '../join/source-times.js';
import type { Source } from '../ports/log.js';
import type { ModelKeys } from '../stages/model-keys.js';
import type { Resolution } from '../stages/resolver.js';
import type { Ledger } from './ledger.js';

/** One generation of a model. Records and state carry this stamp, so that none is read under another meaning. */
export interface ModelStamp {
  readonly name: string;
  readonly generation: number;
  readonly definition: string;
}

export interface PlannedModel extends ModelStamp {
  readonly settings: ModelSettings;
  readonly model: Model;
}

/** A config, settled against the topics and the ledger as they are now. */
export interface Plan {
  readonly config: Config;
  readonly topics: Topics;
  readonly ledger: Ledger;
  readonly shards: number;
  readonly models: readonly PlannedModel[];
  /** What there is to read. Each source is one task. */
  readonly sources: readonly Source[];
  /** False where only the final state is of interest. */
  readonly publishes: boolean;
  /** Set for a file, whose records have no time of their own, and whose reader starts the refits itself. */
  readonly startedAtMs?: number;
  /** For a file, whose reader starts the studies too: told of the studied models' keys whenever a shard is opened. */
  readonly onLearning?: (shard: Source, studied: ModelKeys[]) => void;
  /** For a file, whose reader sends the ticks too: told of the input's times whenever its task is opened. */
  readonly onRouting?: (times: SourceTimes) => void;
  /** Told of each observation that any model has learned. */
  readonly onObserved?: (observation: unknown) => void;
  /** Told of each new observation of a model with `score`. Null if there was no predictive yet. */
  readonly onAssessed?: (model: string, assessment: Assessment | null) => void;
  /** Told what became of each event, where events have ids. */
  readonly onResolved?: (model: string, resolution: Resolution) => void;
}

/** The stamp alone, to be stored or sent without the rest of what carries it. */
export function stampOf({ name, generation, definition }: ModelStamp): ModelStamp {
  return { name, generation, definition };
}

/** The name of a model's table, positions and marks. */
export function stampId({ name, generation }: ModelStamp): string {
  return `${name}@${generation}`;
}

/** Whether the model has been rebuilt since the generation in this id. */
export function isSuperseded(id: string, ledger: Ledger): boolean {
  const at = id.lastIndexOf('@');
  return Number(id.slice(at + 1)) < (ledger.models.get(id.slice(0, at))?.generation ?? 0);
}
