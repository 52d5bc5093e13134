import { ConfigError } from '../../config/error.js';
import { CONFIG_PATHS } from '../../config/load.js';
import { type Change, type ChangedFile, diffLines, pathBefore } from '../../core/change.js';
import { examplesIn, type RuleDoc } from './rule.js';

export const invalidConfig: RuleDoc = {
  id: 'invalid-config',
  severity: 'major',
  title: 'This change makes the ai-review config invalid',
  rationale: 'Reviews read the config from the base branch, so once this is merged every other review fails.',
  advice: 'Run `ai-review config` to check the file, and correct it.',
  languages: ['.ai-review.yml'],
  examples: {
    fires: [
      ...examplesIn('.ai-review.yml', 'minSeverty: major'),
      { path: '.ai-review.yml', before: 'rules:\n  no-eval: minor', code: 'rules:\n  no-eval: sometimes' },
    ],
    silent: examplesIn('.ai-review.yml', 'min_severity: Major', '# Nothing is set yet.'),
  },
};

export function isConfigFile(file: ChangedFile, configPath: string): boolean {
  const isNamed = file.path === configPath || CONFIG_PATHS.some((path) => path === file.path);
  return isNamed && file.status !== 'deleted' && file.kind === 'text';
}

/** Without the head's files, the hunks are laid over the trusted copy, if that is the file on either side of them. */
async function newText(file: ChangedFile, change: Change): Promise<string | undefined> {
  if (change.after) return (await change.after.read([file.path])).get(file.path);
  const path = pathBefore(file);
  const copy = file.status === 'added' ? '' : (await change.trusted.read([path])).get(path);
  if (copy === undefined) return undefined;

  const existing = copy.split(/\r?\n/);
  const lines = diffLines(file);
  const agrees = (side: 'oldLine' | 'newLine') =>
    lines.every((line) => line[side] === undefined || existing[line[side] - 1] === line.text);
  if (!agrees('oldLine')) return agrees('newLine') ? copy : undefined;
  const removed = new Set(lines.filter((line) => line.kind === 'del').map((line) => line.oldLine));
  const result = existing.filter((_, index) => !removed.has(index + 1));
  for (const { kind, newLine = 1, text } of lines) if (kind === 'add') result.splice(newLine - 1, 0, text);
  return result.join('\n');
}

/** The config's first fault after the change, placed on the nearest line of the diff. */
export async function findConfigFault(
  file: ChangedFile,
  change: Change,
  ruleIds: readonly string[],
): Promise<{ line: number; detail: string } | undefined> {
  const text = await newText(file, change);
  if (text === undefined) return undefined;
  const { parseConfig } = await import('../../config/parse.js');
  try {
    await parseConfig(text, file.path, ruleIds);
    return undefined;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const distance = (line: number) => Math.abs(line - error.line);
    const shown = diffLines(file).flatMap((line) => line.newLine ?? []);
    const [line = 1] = shown.sort((a, b) => distance(a) - distance(b));
    return { line, detail: `Line ${error.line}, column ${error.column}: ${error.reason}` };
  }
}
