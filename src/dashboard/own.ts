/** A name may be `constructor`, which every object seems to have. */
export function own<Value>(values: Record<string, Value> | null | undefined, name: string): Value | undefined {
  return values && Object.hasOwn(values, name) ? values[name] : undefined;
}
