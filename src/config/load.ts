import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ConfigError } from './errors.js';
import { describeIssues } from './mistakes.js';
import { type Config, configSchema } from './schema.js';
import { readYaml } from './yaml.js';

const CONFIG_BYTES_MAX = 1024 * 1024;

export function loadConfig(file: string): Config {
  let text: string;
  try {
    checkSize(statSync(file).size, file);
    text = readFileSync(file, 'utf8');
  } catch (error) {
    if (error instanceof ConfigError) throw error;
    throw new ConfigError(
      `${file}: cannot read the config (${(error as Error).message}). Give the path of a YAML file.`,
    );
  }
  return parseConfig(text, file);
}

function checkSize(bytes: number, file: string): void {
  if (bytes <= CONFIG_BYTES_MAX) return;
  throw new ConfigError(
    `${file}: the config has ${bytes} bytes; the limit is ${CONFIG_BYTES_MAX}. Name the config before any file of events.`,
  );
}

/** Checks a config's YAML. `file` is named in errors, and paths in the config start at its folder. */
export function parseConfig(text: string, file: string): Config {
  checkSize(Buffer.byteLength(text), file);
  const source = readYaml(text, file);
  const checked = configSchema.safeParse(source.settings);
  if (!checked.success) throw new ConfigError(describeIssues(checked.error.issues, source));

  for (const { tls } of [checked.data.kafka, checked.data.redis, checked.data.registry]) {
    if (typeof tls === 'boolean') continue;
    for (const name of ['ca', 'cert', 'key'] as const) tls[name] &&= resolve(dirname(file), tls[name]);
  }
  return checked.data;
}
