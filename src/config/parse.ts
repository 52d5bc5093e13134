import { LIMITS } from '../core/limits.js';
import { findFault } from './check.js';
import { ConfigError, SettingError } from './error.js';
import { describeIssue, innermost } from './messages.js';
import { Normaliser } from './normalise.js';
import { type Config, configSchema } from './schema.js';
import { readYaml } from './yaml.js';

/** Reads a config file's text. Rejects with a ConfigError for its first fault. */
export async function parseConfig(text: string, name: string, ruleIds: readonly string[]): Promise<Config> {
  // An editor counts no column for a byte order mark.
  const source = text.replace(/^\ufeff/, '');
  try {
    return await readSettings(source, ruleIds);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    const lines = source.slice(0, error.offset).split(/\r\n?|\n/);
    throw new ConfigError(name, lines.length, (lines.at(-1)?.length ?? 0) + 1, error.message);
  }
}

async function readSettings(source: string, ruleIds: readonly string[]): Promise<Config> {
  if (Buffer.byteLength(source) > LIMITS.configBytes) {
    throw new SettingError(0, 'the file is larger than the limit of 1 MB; shorten it');
  }
  const { value, written } = readYaml(source);
  const normaliser = new Normaliser();
  const parsed = configSchema.safeParse(normaliser.normalise(configSchema, value, written), { reportInput: true });
  if (!parsed.success) {
    const faults = parsed.error.issues
      .map(innermost)
      .map((issue) => ({ issue, offset: normaliser.offsetOf(issue.path) }));
    const first = faults.reduce((a, b) => (b.offset < a.offset ? b : a));
    throw new SettingError(first.offset, describeIssue(first.issue));
  }
  const fault = await findFault(parsed.data, ruleIds);
  if (fault) throw new SettingError(normaliser.offsetOf(fault.path, fault.part), fault.reason);
  return parsed.data;
}
