import { useEffect, useState } from 'preact/hooks';

/** What the URL's fragment names. Keys stand in its query, where any text is safe. */
export interface Address {
  path: string[];
  query: URLSearchParams;
}

export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export const links = {
  overview: '#/',
  alerts: (query?: Query) => withQuery('#/alerts', query),
  model: (model: string, query?: Query) => withQuery(`#/models/${encodeURIComponent(model)}`, query),
  key: (model: string, key: string) => links.model(model, { key }),
  calibration: (model: string) => `#/calibration/${encodeURIComponent(model)}`,
};

function currentAddress(): Address {
  const [, path = '', query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash)!;
  return { path: path.split('/').filter(Boolean).map(decoded), query: new URLSearchParams(query) };
}

export function useAddress(): Address {
  const [address, setAddress] = useState(currentAddress);
  useEffect(() => {
    const follow = (): void => setAddress(currentAddress());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return address;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
