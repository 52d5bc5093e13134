import type * as z from 'zod';
import { LIMITS } from '../core/limits.js';
import type { Fault } from './check.js';
import { ConfigError, SettingError } from './error.js';
import { isSection } from './layers.js';
import { describeIssue, innermost } from './messages.js';
import { Normaliser } from './normalise.js';
import { readYaml } from './yaml.js';

/** A file's settings, once the schema has accepted them. */
export interface Parsed<Settings> {
  settings: Settings;
  /** Only what the file states, without defaults. */
  given: Record<string, unknown>;
  errorAt(fault: Fault): ConfigError;
}

/** Reads any YAML file that people write by hand, with the same tolerance and the same errors as the config. */
export function readSettings<Settings>(text: string, name: string, schema: z.ZodType<Settings>): Parsed<Settings> {
  // An editor counts no column for a byte order mark.
  const source = text.replace(/^\ufeff/, '');
  const errorAt = (offset: number, reason: string) => {
    const lines = source.slice(0, offset).split(/\r\n?|\n/);
    return new ConfigError(name, lines.length, (lines.at(-1)?.length ?? 0) + 1, reason);
  };
  if (Buffer.byteLength(source) > LIMITS.configBytes)
    throw errorAt(0, 'the file is larger than the limit of 1 MB; shorten it');

  const normaliser = new Normaliser(schema);
  let given: unknown;
  try {
    const { value, written } = readYaml(source);
    given = normaliser.normalise(value, written);
  } catch (error) {
    throw error instanceof SettingError ? errorAt(error.offset, error.message) : error;
  }
  const parsed = schema.safeParse(given, { reportInput: true });
  if (!parsed.success) {
    const faults = parsed.error.issues
      .map(innermost)
      .map((issue) => ({ issue, offset: normaliser.offsetOf(issue.path) }));
    const first = faults.reduce((a, b) => (b.offset < a.offset ? b : a));
    throw errorAt(first.offset, describeIssue(first.issue));
  }
  return {
    settings: parsed.data,
    given: isSection(given) ? given : {},
    errorAt: ({ path, part, reason }) => errorAt(normaliser.offsetOf(path, part), reason),
  };
}
