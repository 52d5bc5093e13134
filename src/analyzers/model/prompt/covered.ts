import { groupBy } from '../../../core/collections.js';

/** What each rule reports, in words that claim no more than the rule finds. */
const SUBJECTS: Readonly<Record<string, string>> = {
  secret: 'committed secrets',
  'no-eval': 'eval',
  'sql-concat': 'concatenated SQL',
  'shell-injection': 'concatenated shell commands',
  'no-inner-html': 'innerHTML',
  'empty-catch': 'empty catch',
  'insecure-url': 'http URLs',
  'debug-output': 'debug output',
  'unresolved-todo': 'TODOs',
};

const MOST_NAMED = 10;

/** Tells the model what it need not report, for the files on which those rules did run and no others. */
export function coveredByRules(paths: readonly string[], checksOn?: (path: string) => readonly string[]): string {
  const subjectsOf = (path: string) => {
    const ran = checksOn?.(path) ?? [];
    return Object.entries(SUBJECTS).flatMap(([rule, subject]) => (ran.includes(rule) ? subject : []));
  };
  const groups = [...groupBy(paths, (path) => subjectsOf(path).join(', '))];
  const lines = groups.flatMap(([subjects, files]) => {
    // Only the extensions: a path is the author's text, and this stands outside the fence.
    const others = new Set(groups.flatMap(([key, rest]) => (key === subjects ? [] : rest.map(extensionOf))));
    const own = [...new Set(files.map(extensionOf))].filter((extension) => extension && !others.has(extension));
    if (!subjects || (groups.length > 1 && own.length === 0)) return [];
    return `- in ${groups.length === 1 ? 'these' : own.slice(0, MOST_NAMED).join(', ')} files: ${subjects}`;
  });
  return lines.length > 0
    ? ['Our rules already report the following, so leave it out. All else is yours.', ...lines].join('\n')
    : '';
}

const extensionOf = (path: string) => /\.\w{1,10}$/.exec(path)?.[0] ?? '';
