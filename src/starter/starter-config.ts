import { Document } from 'yaml';
import { ConfigError } from '../config/errors.js';
import { commentLine, explain, listed } from './comments.js';
import { type Guess, guessModels } from './guesses.js';
import { arrayOfEvents, idSetting, timeSetting } from './input-settings.js';
import { type Profile, profilesOf } from './profile.js';
import { type Roles, rolesOf, wordsOf } from './roles.js';
import type { Sample } from './sample.js';

const ABOUT_THE_RECORD = /^(\$(key|headers|topic|change)|specversion|datacontenttype)\b/;
const FOLDER_OR_EXTENSION = /^.*[/\\]|(\.\w{2,6})?(\.gz)?$/g;

/** A commented config for events like these. Throws a ConfigError if they hold nothing to learn. */
export function starterConfig({ events, envelope, fault }: Sample, origin: string, isTopic: boolean): string {
  if (events.length === 0 && fault) throw new ConfigError(`${origin}: no record can be read: ${fault.message}.`);
  const each = envelope === 'debezium' ? undefined : arrayOfEvents(events);
  const fields = profilesOf(each?.items ?? events).filter(({ path }) => !ABOUT_THE_RECORD.test(path));
  const roles = rolesOf(fields, envelope === 'debezium');
  const models = named(guessModels(fields, roles));
  if (models.size === 0)
    throw new ConfigError(
      `${origin}: found no boolean, number or category to learn, in ${events.length} events with ${listed(fields) || 'no fields'}. Give a sample with a header row and some events.`,
    );

  const name = pipelineName(isTopic ? origin : origin.replace(FOLDER_OR_EXTENSION, ''));
  const document = new Document({
    name,
    input: {
      topic: isTopic ? origin : name,
      envelope,
      each: each?.path,
      time: roles.time && timeSetting(roles.time, isTopic),
      id: idSetting(roles.id, envelope, isTopic),
    },
    models: new Map([...models].map(([model, { settings }]) => [model, settings])),
  });
  explainSettings(document, models, roles);
  document.comment = closingNotes(fields, models, roles).map(commentLine).join('\n');
  return document.toString({ lineWidth: 0 });
}

function pipelineName(text: string): string {
  const name = text.replace(/[^\w.]+/g, '-').replace(/^[-.]+|-+$/g, '');
  return name.slice(0, 100) || 'events';
}

function named(guesses: Guess[]): Map<string, Guess> {
  const models = new Map<string, Guess>();
  for (const guess of guesses) {
    const name = wordsOf(guess.field).replaceAll(' ', '_').slice(0, 60) || 'value';
    let free = name;
    for (let number = models.size + 1; models.has(free); number++) free = `${name}_${number}`;
    models.set(free, guess);
  }
  return models;
}

function explainSettings(document: Document, models: Map<string, Guess>, { key, otherKeys }: Roles): void {
  explain(document, ['input', 'topic'], 'Only `run` and `send` need a topic.');
  explain(document, ['input', 'each'], 'Each item of this array is an event.');
  explain(document, ['input', 'id'], 'A repeat of an id counts once, and a changed one replaces the earlier.');
  const scope = key ? `, for each ${key.path}` : '';
  for (const [model, { about }] of models) explain(document, ['models', model], `${about}${scope}.`);

  const [first] = models.keys();
  if (otherKeys.length > 0) explain(document, ['models', first!, 'key'], `Or by ${listed(otherKeys)}.`);
  explain(document, ['models', first!, 'prior'], 'Keys with little data lean on the rest.');
}

function closingNotes(fields: Profile[], models: Map<string, Guess>, roles: Roles): string[] {
  const { time, id, key, label, otherKeys } = roles;
  const used = [time, id, key, label, ...otherKeys, ...[...models.values()].map(({ field }) => field)];
  const unused = fields.filter((field) => !used.includes(field));
  return [
    ...(unused.length > 0 ? [`Not used: ${listed(unused)}.`] : []),
    'A model may also have `where: { field: value }`, to learn from some events only.',
    ...(time ? ['With `halfLife: 30d`, it forgets old events.'] : []),
  ];
}
