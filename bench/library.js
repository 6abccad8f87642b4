// Prints the nanoseconds that one update takes in the library: the median of nine passes over a file's events.
import { readFileSync } from 'node:fs';
import * as credence from '../dist/index.js';

const [job, file] = process.argv.slice(2);
const features = ['x', 'y', 'items'];

const JOBS = {
  beta: { make: () => credence.beta(), field: 'clicked' },
  'beta, with its interval': { make: () => credence.beta(), field: 'clicked', predicts: true },
  gaussian: { make: () => credence.gaussian(), field: 'ms' },
  dirichlet: { make: () => credence.dirichlet(), field: 'colour' },
  linear: { make: () => credence.linear({ value: 'ms', features }) },
  logistic: { make: () => credence.logistic({ value: 'clicked', features }) },
};

const { make, field, predicts } = JOBS[job];
const events = readFileSync(file, 'utf8')
  .split('\n')
  .map((line) => JSON.parse(line));
const inputs = field ? events.map((event) => event[field]) : events;

function pass(model) {
  const began = performance.now();
  for (let i = 0; i < inputs.length; i++) {
    if (predicts) model.update(inputs[i]);
    else model.observe(inputs[i]);
  }
  return (1e6 * (performance.now() - began)) / inputs.length;
}

const models = Array.from({ length: 9 }, make);
const passes = models.map(pass);
if (models.some((model) => model.predict().n !== inputs.length)) throw new Error('an update was lost');
console.log(passes.sort((a, b) => a - b)[4]);
