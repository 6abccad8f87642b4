import type { ByteReader } from '../../bytes/reader.js';
import type { ByteWriter } from '../../bytes/writer.js';
import type { Codec } from '../model.js';
import type { Smoothing } from './method.js';
import { Sample } from './sample.js';

export interface Fit extends Smoothing {
  /** False for a guess. */
  isStudied: boolean;
  /** In several dimensions, the log densities of some points, each left out in its turn. A tail is a rank among them. */
  levels: number[];
}

export interface Stats {
  sample: Sample;
  /** Null while the sample has no density. */
  fit: Fit | null;
  /** In one dimension, the central interval that records carry: its level and its two ends. */
  interval: number[];
  /** How many points have entered the sample since the interval and the guess were worked out. */
  changes: number;
}

export function statsCodec(dimensions: number, sizeMax: number): Codec<Stats> {
  return {
    write({ sample, fit, interval, changes }, out) {
      sample.write(out);
      writeDoubles(interval, out.varint(changes));
      out.byte(!fit ? 0 : fit.isStudied ? 2 : 1);
      if (!fit) return;
      writeDoubles(fit.units, out.varint(fit.k).number(fit.radiusMin));
      writeDoubles(fit.levels, out);
    },
    read(from) {
      const sample = Sample.read(dimensions, sizeMax, from);
      const [changes, interval, stage] = [from.varint(), readDoubles(from), from.byte()];
      return { sample, fit: stage === 0 ? null : readFit(from, stage === 2), interval, changes };
    },
  };
}

function readFit(from: ByteReader, isStudied: boolean): Fit {
  return { k: from.varint(), radiusMin: from.number(), units: readDoubles(from), isStudied, levels: readDoubles(from) };
}

/** Eight bytes each, which is not how `numbersCodec` stores a number. */
function writeDoubles(values: readonly number[], out: ByteWriter): void {
  out.varint(values.length);
  for (const value of values) out.float64(value);
}

function readDoubles(from: ByteReader): number[] {
  const values: number[] = [];
  for (let left = from.varint(); left > 0; left--) values.push(from.float64());
  return values;
}
