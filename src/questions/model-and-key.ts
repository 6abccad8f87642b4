/** Reads `model/key`. A key may hold slashes, and a model's name cannot. */
export function modelAndKey(text: string): { model: string; key: string } | undefined {
  const [, model, key] = /^([^/]+)\/(.+)$/s.exec(text) ?? [];
  return model && key ? { model, key } : undefined;
}
