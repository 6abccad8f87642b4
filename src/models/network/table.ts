import type { ByteReader } from '../../bytes/reader.js';
import type { ByteWriter } from '../../bytes/writer.js';

/** Counts by state, with no zeros at the end. */
export type Counts = number[];

/** A level for each parent, with a branch for each state that has occurred there, and then counts. No list ends empty. */
type Branches = (Branches | number | null)[];

/**
 * The counts of a child's states for each configuration of its parents that has occurred. As a tree it takes room only
 * for those, and needs no change when a state first appears.
 */
export interface Table {
  child: number;
  parents: number[];
  rows: number;
  tree: Branches;
}

/** A state's number for each variable. */
export type Row = ArrayLike<number>;

const NO_COUNTS: readonly number[] = [];

export function emptyTable(child: number, parents: readonly number[]): Table {
  return { child, parents: [...parents], rows: 0, tree: [] };
}

/** The counts under the configuration that this row has. */
export function countsAt({ parents, tree }: Table, row: Row): readonly number[] {
  let branches: Branches | null | undefined = tree;
  for (let i = 0; branches && i < parents.length; i++) branches = branches[row[parents[i]!]!] as Branches | null;
  return (branches as Counts | null) ?? NO_COUNTS;
}

export function countRow(table: Table, row: Row): void {
  const { parents } = table;
  let branches = table.tree;
  for (let i = 0; i < parents.length; i++) {
    const state = row[parents[i]!]!;
    while (branches.length <= state) branches.push(null);
    branches = (branches[state] ??= []) as Branches;
  }
  if (branches.length === 0) table.rows++;
  const state = row[table.child]!;
  while (branches.length <= state) branches.push(0);
  (branches as Counts)[state]!++;
}

/** The row must have been counted. */
export function uncountRow(table: Table, row: Row, branches = table.tree, depth = 0): void {
  const isLast = depth === table.parents.length;
  const state = row[isLast ? table.child : table.parents[depth]!]!;
  if (isLast) (branches as Counts)[state]!--;
  else {
    const below = branches[state] as Branches;
    uncountRow(table, row, below, depth + 1);
    if (below.length === 0) branches[state] = null;
  }
  while (branches.length > 0 && !branches.at(-1)) branches.pop();
  if (isLast && branches.length === 0) table.rows--;
}

/** Closes the gap that a state with no counts leaves. */
export function dropState({ child, parents, tree }: Table, variable: number, state: number): void {
  const depth = [...parents, child].indexOf(variable);
  if (depth >= 0) visitLevel(tree, depth, [], (branches) => branches.splice(state, 1));
}

/** Visits each configuration that has occurred, as the parents' states. */
export function forEachRow({ parents, tree }: Table, visit: (counts: Counts, given: number[]) => void): void {
  visitLevel(tree, parents.length, [], (counts, given) => counts.length > 0 && visit(counts as Counts, given));
}

function visitLevel(
  branches: Branches,
  depth: number,
  path: number[],
  visit: (branches: Branches, path: number[]) => unknown,
): void {
  if (path.length === depth) visit(branches, path);
  else branches.forEach((below, state) => below && visitLevel(below as Branches, depth, [...path, state], visit));
}

export function writeTable({ child, parents, tree }: Table, out: ByteWriter): void {
  out.byte(child).byte(parents.length);
  for (const parent of parents) out.byte(parent);
  writeBranches(tree, parents.length, out);
}

function writeBranches(branches: Branches, depth: number, out: ByteWriter): void {
  out.varint(branches.length);
  for (const below of branches) {
    if (depth > 0 && below) writeBranches(below as Branches, depth - 1, out);
    else out.varint((below as number | null) ?? 0);
  }
}

export function readTable(from: ByteReader): Table {
  const table = emptyTable(from.byte(), [...from.slice(from.byte())]);
  function read(length: number, depth: number): Branches {
    const branches: Branches = [];
    if (depth === 0 && length > 0) table.rows++;
    while (branches.length < length) {
      const value = from.varint();
      branches.push(depth === 0 ? value : value === 0 ? null : read(value, depth - 1));
    }
    return branches;
  }
  table.tree = read(from.varint(), table.parents.length);
  return table;
}
