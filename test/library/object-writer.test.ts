import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ObjectWriter } from '../../src/library/object-writer.js';
import { forAll } from '../bytes/property.js';
import { examples } from '../models/examples.js';
import { learner } from '../models/learner.js';

// The library has no experiment.
const offered = examples.filter(({ settings }) => settings.type !== 'experiment');

test.for(offered)('the object of $settings.type is its JSON, parsed', ({ settings, context, events }) => {
  const key = learner(settings, context);
  const writer = new ObjectWriter();
  const check = (some) => {
    const { model, stats } = key.forget().learn(some);
    model.predict(stats, writer.reset());
    const made = writer.addTo({ n: model.count(stats) });
    const parsed = JSON.parse(key.recordText());
    expect(made).toEqual(parsed);
    expect(JSON.stringify(made)).toBe(JSON.stringify(parsed));
  };
  forAll(fc.array(events, { maxLength: 40 }), check, 20);
});
