import { Span } from '../bytes/span.js';
import type { Config } from '../config/schema.js';
import { EventCursor } from '../events/event-cursor.js';
import type { EventBatch } from '../events/files/batch.js';
import { RecordReader } from '../events/records/record-reader.js';
import { bareRecord } from '../events/records/topic-record.js';
import { Kind } from '../fields/field.js';
import { asReject } from '../fields/reject.js';
import { Selection } from '../fields/selection.js';
import { sum } from '../math/sum.js';
import { LocalPipeline } from '../memory/local-pipeline.js';
import type { ModelSettings } from '../models/registry.js';
import type { SnapshotReader } from '../pipeline/snapshots.js';
import { Extractor } from '../pipeline/stages/extractor.js';
import type { RejectCounts } from '../pipeline/stages/rejects.js';
import type { Resolution } from '../pipeline/stages/resolver.js';
import { KnownFields } from '../starter/known-fields.js';
import type { FileInput } from './file-input.js';

const EXAMPLES = 3;

/** An event that a model takes, as the model's fields hold it. */
export interface Example {
  line: number;
  key: string;
  values: Record<string, string | null>;
}

export interface ModelUse {
  model: string;
  type: string;
  fields: string[];
  /** Every event is taken, skipped by the model's `where`, rejected, or another version of one that was taken. */
  sample?: {
    events: number;
    taken: number;
    keys: number;
    /** These four are there where events have ids. */
    repeats?: number;
    corrections?: number;
    /** Deletes, and versions that no longer meet `where`. */
    removals?: number;
    /** Versions that came after a higher one. */
    outdated?: number;
    skipped: number;
    rejected: RejectCounts;
    /** Fields that no event has, which are likely misspelled. */
    neverSeen: string[];
    /** For each of those, the field of the events that is spelled most like it, if one is near. */
    nearest: Record<string, string>;
    examples: Example[];
  };
}

export function describeModels(config: Config): ModelUse[] {
  return watchers(config).map(({ use }) => use);
}

/** Runs a file through the pipeline itself, and accounts for every event under every model. */
export async function trySample(config: Config, input: FileInput): Promise<ModelUse[]> {
  const watching = watchers(config);
  const tallies = new Map(watching.map(({ use, resolved }) => [use.model, resolved]));
  const pipeline = await LocalPipeline.start(config, {
    publishes: false,
    onResolved: (model, resolution) => tallies.get(model)![resolution]++,
  });
  try {
    await input.forEach(async (batch) => {
      await pipeline.learn(batch);
      for (const watcher of watching) watcher.watch(batch);
    });
  } finally {
    await pipeline.stop();
  }
  return Promise.all(
    watching.map(async (watcher) => watcher.sumUp(input.events, await pipeline.snapshots(watcher.use.model))),
  );
}

function watchers(config: Config): ModelWatcher[] {
  return Object.entries(config.models).map(([name, settings]) => new ModelWatcher(name, settings, config.input));
}

class ModelWatcher {
  readonly use: ModelUse;
  readonly resolved: Record<Resolution, number> = {
    new: 0,
    repeat: 0,
    correction: 0,
    removal: 0,
    outdated: 0,
    nothing: 0,
  };
  private readonly selection = new Selection();
  private readonly extractor: Extractor;
  private readonly records: RecordReader;
  private readonly cursor: EventCursor;
  private readonly neverSeen: Set<string>;
  private readonly known = new KnownFields();
  private readonly rejected: RejectCounts = {};
  private readonly examples: Example[] = [];
  /** How many more events there were than records. */
  private moreEvents = 0;
  private unwanted = 0;

  constructor(
    model: string,
    settings: ModelSettings,
    private readonly input: Config['input'],
  ) {
    this.extractor = new Extractor(settings, this.selection);
    this.records = new RecordReader(input, { selection: this.selection });
    this.cursor = new EventCursor(this.selection, input.each);
    this.use = { model, type: settings.type, fields: this.selection.fields.map(({ path }) => path) };
    this.neverSeen = new Set(this.use.fields);
  }

  /** Takes a batch that the pipeline has been through. */
  watch(batch: EventBatch): void {
    const rejects = batch.rejects.filter(({ model }) => model === null || model === this.use.model);
    for (const { reason } of rejects) this.rejected[reason] = (this.rejected[reason] ?? 0) + 1;
    // A line with many events still has examples when one of them is rejected.
    const rejectedLines = new Set(this.input.each ? [] : rejects.map(({ line }) => line));
    const record = new Span();
    for (let i = 0; i < batch.count; i++) {
      const { line } = batch.originOf(i);
      try {
        const json = this.records.read(bareRecord(batch.event(i, record)));
        if (!json) continue;
        this.cursor.open(json);
      } catch (error) {
        asReject(error);
        continue;
      }
      for (this.moreEvents--; this.watchNext(line, !rejectedLines.has(line));) this.moreEvents++;
    }
  }

  async sumUp(records: number, snapshots: SnapshotReader): Promise<ModelUse> {
    const { rejected, examples, resolved, unwanted } = this;
    let keys = 0;
    for await (const page of snapshots.all()) keys += page.length;
    const events = records + this.moreEvents;
    const { repeat: repeats, correction: corrections, removal: removals, outdated } = resolved;
    const left = Math.max(0, events - sum([...Object.values(rejected), repeats, corrections, removals, outdated]));
    const taken = Math.min(left, this.input.id ? resolved.new : Math.max(0, left - unwanted));
    const versions = this.input.id ? { repeats, corrections, removals, outdated } : {};
    const neverSeen = [...this.neverSeen];
    return {
      ...this.use,
      sample: {
        events,
        taken,
        keys,
        ...versions,
        skipped: left - taken,
        rejected,
        neverSeen,
        nearest: this.known.nearest(neverSeen),
        examples,
      },
    };
  }

  /** False once the record has run out. */
  private watchNext(line: number, mayShow: boolean): boolean {
    try {
      if (!this.cursor.next()) return false;
      if (this.neverSeen.size > 0) {
        for (const { kind, path } of this.selection.fields) if (kind !== Kind.Missing) this.neverSeen.delete(path);
        this.known.add(this.cursor.event);
      }
      if (this.extractor.extract().length === 0) this.unwanted++;
      else if (mayShow && this.examples.length < EXAMPLES) this.addExample(line);
    } catch (error) {
      asReject(error);
    }
    return true;
  }

  private addExample(line: number): void {
    const values = this.selection.fields.map(
      (field) => [field.path, field.isScalar() ? field.decode() : null] as const,
    );
    this.examples.push({ line, key: this.extractor.extract()[0]!.key.toString(), values: Object.fromEntries(values) });
  }
}
