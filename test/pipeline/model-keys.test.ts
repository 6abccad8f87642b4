import { expect, test } from 'vitest';
import { Span } from '../../src/bytes/span.js';
import { ModelKeys } from '../../src/pipeline/stages/model-keys.js';
import { Table } from '../../src/pipeline/state/table.js';

test.for([0, 1])('a key that is kept decoded holds on to its label while its entry shifts (%i)', (head) => {
  const statsCodec = { write: ({ text }, out) => out.text(text), read: (from) => ({ text: from.text() }) };
  const model = { keepsDecoded: true, statsCodec, empty: () => ({ text: 'x'.repeat(head) }) };
  const keys = new ModelKeys({ name: 'm', generation: 1 }, model, {}, new Table(undefined, 1), undefined, {
    keys: 1,
    bytes: 1000,
  });
  const key = Span.of('k');
  const grow = (label?: string) => {
    keys.open(key);
    keys.state.stats.text += 'x';
    if (label) keys.state.label = Span.of(label);
    keys.save(0);
  };

  grow('Alice');
  // For one of the heads, it is a first change after a commit that takes the value's length from one byte to two.
  for (let commit = 0; commit < 100; commit++) {
    keys.writeAllBack();
    grow();
    grow();
  }
  keys.writeAllBack();
  keys.open(key);
  expect([keys.state.label.toString(), keys.state.stats.text.length]).toEqual(['Alice', head + 201]);
});
