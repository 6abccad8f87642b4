import { NO_BYTES } from '../../bytes/span.js';
import { Fenced } from '../ports/errors.js';
import { type Commit, COMMIT_FIELD, type Store } from '../ports/store.js';
import { type Checkpoint, CHECKPOINT_FIELD, FORMAT, parseCheckpoint } from './checkpoint.js';
import { pageField } from './pages.js';
import { Table } from './table.js';

/**
 * One task's state, between Redis and memory. Every commit has an id that no other has, and every load and commit
 * checks that Redis still holds ours. If it does not, this object is worthless and throws Fenced.
 */
export class TaskState<Progress = unknown> {
  /** The stage's progress as it was stored when this was opened. */
  readonly stored: Progress | undefined;
  private readonly tables = new Map<string, Table>();
  private removedFields: string[] = [];
  private commitsTaken = 0;
  private commitsAcknowledged = 0;
  private latest: { id: string; checkpoint: string };
  private acknowledgedId: string;
  /** A load may meet any commit of ours that was stored or under way while it ran. */
  private idsDuringLoad: Set<string> | undefined;

  /** `writerId` must differ from that of every other opening of this task, ever. */
  static async open<Progress>(store: Store, task: string, writerId: string): Promise<TaskState<Progress>> {
    const [id, checkpoint] = await store.read(task, [COMMIT_FIELD, CHECKPOINT_FIELD]);
    return new TaskState(store, task, writerId, id?.toString() ?? '', parseCheckpoint<Progress>(checkpoint, task));
  }

  private constructor(
    private readonly store: Store,
    private readonly task: string,
    private readonly writerId: string,
    id: string,
    checkpoint: Checkpoint<Progress> | undefined,
  ) {
    this.latest = { id, checkpoint: JSON.stringify(checkpoint) };
    this.acknowledgedId = id;
    this.stored = checkpoint?.progress;
    for (const [name, size] of Object.entries(checkpoint?.tables ?? {})) this.tables.set(name, new Table(size, 1));
  }

  get changedBytes(): number {
    let bytes = 0;
    for (const table of this.tables.values()) bytes += table.changedBytes;
    return bytes;
  }

  get cachedBytes(): number {
    return [...this.tables.values()].reduce((bytes, { cache }) => bytes + cache.bytes, 0);
  }

  table(name: string): Table {
    if (!this.tables.has(name)) this.tables.set(name, new Table(undefined, this.commitsTaken + 1));
    return this.tables.get(name)!;
  }

  dropTable(name: string): void {
    const { pages } = this.table(name).size;
    for (let page = 0; page < pages; page++) this.removedFields.push(pageField(name, page));
    this.tables.delete(name);
  }

  /** Brings the cache within its bound. Call it between batches, before any key is wanted. */
  evict(bytesMax: number): void {
    const bytes = this.cachedBytes;
    if (bytes > bytesMax)
      for (const { cache } of this.tables.values())
        cache.evict((cache.bytes * bytesMax) / bytes, this.commitsAcknowledged);
  }

  /** Loads the pages of the wanted keys in one round trip, or in none if they are all cached. */
  async load(): Promise<void> {
    const missing = [...this.tables].flatMap(([name, table]) =>
      table.takeMissing().map((page) => ({ name, table, page })),
    );
    if (missing.length > 0) {
      const ours = (this.idsDuringLoad = new Set([this.acknowledgedId, this.latest.id]));
      const fields = missing.map(({ name, page }) => pageField(name, page));
      const [id, ...contents] = await this.store.read(this.task, [COMMIT_FIELD, ...fields]);
      this.idsDuringLoad = undefined;
      if (!ours.has(id?.toString() ?? '')) throw this.fenced();
      missing.forEach(({ table, page }, i) => table.cache.write(page, contents[i] ?? NO_BYTES));
    }
    for (const table of this.tables.values()) table.grow();
  }

  /** Freezes state and progress together, as the next commit. Undefined if nothing has changed. */
  takeCommit(progress: Progress): Commit | undefined {
    const tables = Object.fromEntries([...this.tables].map(([name, table]) => [name, table.size]));
    const checkpoint = JSON.stringify({ format: FORMAT, tables, progress } satisfies Checkpoint<Progress>);
    if (checkpoint === this.latest.checkpoint && this.changedBytes === 0) return undefined;

    const set = [...this.tables].flatMap(([name, table]) =>
      table.takeChanges().map(([page, content]): [string, Buffer] => [pageField(name, page), content]),
    );
    set.push([CHECKPOINT_FIELD, Buffer.from(checkpoint)]);
    const commit = {
      after: this.latest.id,
      id: `${this.writerId}.${++this.commitsTaken}`,
      set,
      remove: this.removedFields,
    };
    this.removedFields = [];
    this.latest = { id: commit.id, checkpoint };
    this.idsDuringLoad?.add(commit.id);
    return commit;
  }

  /** One at a time, in the order they were taken. */
  async commit(commit: Commit): Promise<void> {
    if (!(await this.store.commit(this.task, commit))) throw this.fenced();
    this.acknowledgedId = commit.id;
    this.commitsAcknowledged++;
  }

  /** An idle task would otherwise never notice that Redis has lost its last commits. */
  async checkFence(): Promise<void> {
    const [id] = await this.store.read(this.task, [COMMIT_FIELD]);
    if ((id?.toString() ?? '') !== this.acknowledgedId) throw this.fenced();
  }

  private fenced(): Fenced {
    return new Fenced('Redis no longer holds the last commit of this task');
  }
}
