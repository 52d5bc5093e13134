import type * as z from 'zod';
import { LIMITS } from '../core/limits.js';
import { type Fault, findFault } from './check.js';
import { ConfigError, SettingError } from './error.js';
import { describeIssue, innermost } from './messages.js';
import { Normaliser } from './normalise.js';
import { type Config, configSchema } from './schema.js';
import { readYaml } from './yaml.js';

type Check<Settings> = (settings: Settings) => Promise<Fault | undefined>;

/** Reads a config file's text. Rejects with a ConfigError for its first fault. */
export function parseConfig(text: string, name: string, ruleIds: readonly string[]): Promise<Config> {
  return parseSettings(text, name, configSchema, (config) => findFault(config, ruleIds));
}

/** Reads any YAML file that people write by hand, with the same tolerance and the same errors as the config. */
export async function parseSettings<Settings>(
  text: string,
  name: string,
  schema: z.ZodType<Settings>,
  check?: Check<Settings>,
): Promise<Settings> {
  // An editor counts no column for a byte order mark.
  const source = text.replace(/^\ufeff/, '');
  try {
    return await read(source, schema, check);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    const lines = source.slice(0, error.offset).split(/\r\n?|\n/);
    throw new ConfigError(name, lines.length, (lines.at(-1)?.length ?? 0) + 1, error.message);
  }
}

async function read<Settings>(source: string, schema: z.ZodType<Settings>, check?: Check<Settings>): Promise<Settings> {
  if (Buffer.byteLength(source) > LIMITS.configBytes) {
    throw new SettingError(0, 'the file is larger than the limit of 1 MB; shorten it');
  }
  const { value, written } = readYaml(source);
  const normaliser = new Normaliser(schema);
  const parsed = schema.safeParse(normaliser.normalise(value, written), { reportInput: true });
  if (!parsed.success) {
    const faults = parsed.error.issues
      .map(innermost)
      .map((issue) => ({ issue, offset: normaliser.offsetOf(issue.path) }));
    const first = faults.reduce((a, b) => (b.offset < a.offset ? b : a));
    throw new SettingError(first.offset, describeIssue(first.issue));
  }
  const fault = await check?.(parsed.data);
  if (fault) throw new SettingError(normaliser.offsetOf(fault.path, fault.part), fault.reason);
  return parsed.data;
}
