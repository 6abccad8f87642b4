import { sum } from '../../math/sum.js';
import { NETWORK_LIMITS } from './limits.js';
import type { Settings } from './settings.js';
import { findCycle } from './structure.js';
import { listOf, numbered, own, placeOf, type Variable, variablesOf } from './variables.js';

type Path = (string | number)[];
type Complain = (path: Path, message: string) => void;

/** Published tables are often rounded to two or three digits. */
const ROUNDING_MAX = 0.02;

/** What the settings must say of each other. */
export function checkNetwork(settings: Settings, complain: Complain): void {
  const variables = variablesOf(settings);
  const names = variables.map(({ name }) => name);
  function isVariable(path: Path, name: string): boolean {
    if (!names.includes(name)) complain(path, `${name} is not in variables. Use one of: ${listOf(names)}.`);
    return names.includes(name);
  }
  function checkOnce(path: Path, list: string[]): void {
    const repeat = list.find((name, i) => list.indexOf(name) < i);
    if (repeat !== undefined) complain(path, `List ${repeat} once.`);
  }
  function checkArcs(setting: string, arcs: Record<string, string[]> = {}, parentsMax = Infinity): boolean {
    const areKnown = Object.entries(arcs).map(([child, parents]) => {
      const path = [setting, child];
      checkOnce(path, parents);
      if (parents.length > parentsMax) complain(path, `List at most ${parentsMax} parents${capAdvice(setting)}.`);
      return isVariable(path, child) && parents.every((parent, i) => isVariable([...path, i], parent));
    });
    return areKnown.every(Boolean);
  }
  function checkGraph(setting: string, arcs: Record<string, string[]> | undefined, parentsMax: number): boolean {
    if (!checkArcs(setting, arcs, parentsMax)) return false;
    const cycle = findCycle(numbered(variables, arcs))?.map((variable) => names[variable]);
    if (cycle) complain([setting], `These arcs make a cycle: ${cycle.join(' -> ')}. Remove one of them.`);
    return true;
  }

  checkOnce(['variables'], names);
  if (names.includes('__proto__'))
    complain(['variables'], 'A config cannot hold settings for __proto__. Rename it, as in { name: proto, expr: .. }.');
  if (settings.target !== undefined) isVariable(['target'], settings.target);
  for (const [name, states] of Object.entries(settings.states ?? {}))
    if (isVariable(['states', name], name)) checkOnce(['states', name], states);

  const { parents, required, forbidden, prior } = settings;
  if (parents === 'learn') {
    checkGraph('required', required, settings.maxParents);
    checkArcs('forbidden', forbidden);
    for (const [child, barred] of Object.entries(forbidden ?? {})) {
      const both = barred.find((parent) => own(required, child)?.includes(parent));
      if (both !== undefined) complain(['forbidden', child], `${both} is required too. Remove it from one of them.`);
    }
    if (prior.tables) complain(['prior', 'tables'], 'Tables need a given graph. Give parents, or leave this out.');
    return;
  }
  for (const setting of ['required', 'forbidden'] as const)
    if (settings[setting]) complain([setting], 'This is for parents: learn. Leave it out.');
  if (!checkGraph('parents', parents, NETWORK_LIMITS.parents)) return;
  for (const [child, rows] of Object.entries(prior.tables ?? {})) {
    const path = ['prior', 'tables', child];
    if (!isVariable(path, child)) continue;
    const family = [child, ...(own(parents, child) ?? [])].map((name) => variables[placeOf(variables, name)]!);
    const unlisted = family.find(({ states }) => !states);
    if (unlisted) complain(path, `List the states of ${unlisted.name} in states.`);
    else if (family.reduce((cells, { states }) => cells * states!.length, 1) > NETWORK_LIMITS.cells)
      complain(path, `The whole table has more than ${NETWORK_LIMITS.cells} cells. Leave it to alpha.`);
    else checkPriorRows(rows, family, (i, message) => complain([...path, i], message));
  }
}

function capAdvice(setting: string): string {
  return setting === 'required' ? ', or raise maxParents' : '';
}

function checkPriorRows(
  rows: { given: string[]; p: number[] }[],
  [child, ...parents]: Variable[],
  complain: (row: number, message: string) => void,
): void {
  const seen = new Set<string>();
  rows.forEach(({ given, p }, i) => {
    if (given.length !== parents.length || !given.every((state, j) => parents[j]!.states!.includes(state)))
      complain(i, `In given, list one state of each of: ${listOf(parents.map(({ name }) => name)) || 'no parent'}.`);
    else if (seen.has(JSON.stringify(given))) complain(i, 'An earlier row is for the same states. Remove one.');
    else if (p.length !== child!.states!.length || Math.abs(sum(p) - 1) > ROUNDING_MAX)
      complain(i, `In p, list chances that add up to 1, for each of: ${listOf(child!.states!)}.`);
    seen.add(JSON.stringify(given));
  });
}
