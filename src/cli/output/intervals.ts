// Numbers with as many digits as their interval makes worth reading.

export type Interval = [number, number];

/** The ends of a count's interval need no decimals. */
export function nextValue(interval: Interval | undefined): string | undefined {
  return interval?.every(Number.isSafeInteger) ? interval.join(' to ') : range(interval);
}

export function range(interval: Interval | undefined): string | undefined {
  return interval && interval.map((end) => onScale(end, interval) ?? '?').join(' to ');
}

/** As many decimals as show three digits of the value, or two of the interval's width if that is narrower. */
export function onScale(value: unknown, interval: Interval | undefined): string | undefined {
  if (typeof value !== 'number') return undefined;
  const [low, high] = interval ?? [value, value];
  const size = Math.max(Math.abs(low), Math.abs(high)) || 1;
  const decimals = Math.max(2 - Math.floor(Math.log10(size)), high > low ? 1 - Math.floor(Math.log10(high - low)) : 0);
  return decimals > 12 || size >= 1e15 ? value.toPrecision(6) : value.toFixed(Math.max(decimals, 0));
}
