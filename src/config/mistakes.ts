import { closest, distance } from 'fastest-levenshtein';
import { type Document, isMap, isNode, isScalar, isSeq } from 'yaml';
import type { z } from 'zod';
import { settingsAt } from './reference.js';

/** A config as it was written. */
export interface Source {
  document: Document;
  settings: unknown;
  /** Gives file:line:column. */
  locate: (offset: number) => string;
}

type Issue = z.core.$ZodIssue;
type Path = PropertyKey[];

const SHOWN_CHARACTERS_MAX = 60;
const SHOWN_MISTAKES_MAX = 20;

/** One line for each mistake, in the file's order: where it is, what was found and what to do. */
export function describeIssues(issues: Issue[], { document, settings, locate }: Source): string {
  const mistakes = issues.flatMap(narrow).flatMap(oneForEachName);
  const lines = mistakes
    .slice(0, SHOWN_MISTAKES_MAX)
    .map((issue) => ({ issue, offset: offsetOf(document, issue.path) }))
    .sort((a, b) => a.offset - b.offset)
    .map(({ issue, offset }) => `${locate(offset)}: ${nameOf(issue.path)} ${fault(issue, settings)}`);
  if (mistakes.length > lines.length) lines.push(`There are ${mistakes.length - lines.length} more mistakes.`);
  return lines.join('\n');
}

function nameOf(path: Path): string {
  const name = path.join('.') || 'the config';
  // With no space after the colon, a password becomes part of its setting's name.
  return /^(kafka|redis|registry)\b/.test(name) ? name.split(':')[0]! : name;
}

/** Where a setting has several forms and the user plainly meant one, its issues say more than "none fits". */
function narrow(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const meant = issue.errors.filter((form) =>
    form.every(({ code, path }) => path.length > 0 || code === 'unrecognized_keys'),
  );
  if (meant.length !== 1) return [issue];
  return meant[0]!.flatMap((inner) => narrow({ ...inner, path: [...issue.path, ...inner.path] }));
}

function oneForEachName(issue: Issue): Issue[] {
  if (issue.code !== 'unrecognized_keys') return [issue];
  return issue.keys.map((key) => ({ ...issue, path: [...issue.path, key] }));
}

function fault(issue: Issue, settings: unknown): string {
  const { path } = issue;
  const name = String(path.at(-1));
  const value = valueAt(settings, path);
  const type = path[0] === 'models' ? valueAt(settings, [...path.slice(0, 2), 'type']) : undefined;

  // YAML reads { alpha:2 } as one name.
  if (value === null && /:\S/.test(name)) return 'has no value. Put a space after the colon.';
  if (issue.code === 'unrecognized_keys')
    return `is not a setting. ${suggest(name, settingsAt(path.slice(0, -1), type))}`;
  if (issue.code === 'invalid_key') return `is not a valid name. ${issue.issues[0]!.message}`;
  const needsQuotes = typeof value === 'number' && takes(issue, 'string');
  return `${found(value, path)}. ${advice(issue, type)}${needsQuotes ? ' A number needs quotes to count as text.' : ''}`;
}

/** Rewords the messages of settings that bring no advice of their own. */
function advice(issue: Issue, modelType: unknown): string {
  if (issue.message.endsWith('.')) return issue.message;
  if (issue.code === 'invalid_value') return `Use one of: ${issue.values.join(', ')}.`;
  if (takes(issue, 'object'))
    return `List its settings as name: value. They are: ${settingsAt(issue.path, modelType).join(', ')}.`;
  return takes(issue, 'string') ? 'Give it as text.' : `${issue.message}.`;
}

function takes(issue: Issue, type: string): boolean {
  if (issue.code === 'invalid_union') return issue.errors.flat().some((form) => takes(form, type));
  return issue.code === 'invalid_type' && issue.expected === type;
}

function suggest(unknown: string, known: string[]): string {
  const nearest = closest(unknown, known);
  if (nearest && distance(unknown.toLowerCase(), nearest.toLowerCase()) <= 2) return `Did you mean ${nearest}?`;
  return `Use one of: ${known.join(', ')}.`;
}

function found(value: unknown, path: Path): string {
  if (value === undefined) return 'is missing';
  if (value === null) return 'is empty';
  const shown = typeof value === 'number' ? String(value) : JSON.stringify(value);
  // Anything but a plain word or address may hold a password here, as may a file that is no config at all.
  const nearSecrets = path.length === 0 || ['kafka', 'redis', 'registry'].includes(String(path[0]));
  if (nearSecrets && (path.at(-1) === 'url' || /[@=/{[]/.test(shown))) return 'is not valid';
  return `is ${shown.length > SHOWN_CHARACTERS_MAX ? `${shown.slice(0, SHOWN_CHARACTERS_MAX)}…` : shown}`;
}

function valueAt(settings: unknown, path: Path): unknown {
  return path.reduce((group, step) => (group as Record<PropertyKey, unknown> | null | undefined)?.[step], settings);
}

/** Where the setting is named or, if it is absent, the nearest one around it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const last = path.at(-1);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === last)?.key
    : isSeq(parent) && parent.items[Number(last)];
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
