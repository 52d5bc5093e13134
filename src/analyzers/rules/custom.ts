import type { Config } from '../../config/schema.js';
import { unique } from '../../core/collections.js';
import { globMatcher } from '../../core/globs.js';
import type { TextRule } from './rule.js';

/** The user's patterns as rules. RE2 runs in linear time, whatever the pattern and the line. */
export async function customRules({ customRules }: Config): Promise<TextRule[]> {
  if (customRules.length === 0) return [];
  const { RE2JS } = await import('re2js');
  return customRules.map(({ id, pattern, message, severity, paths }) => {
    const expression = RE2JS.compile(pattern);
    // An accented letter is stored as one character or as two, so a line is also tried in the pattern's form.
    const form = pattern === pattern.normalize('NFC') ? 'NFC' : 'NFD';
    const matches = (line: string) => unique([line, line.normalize(form)]).some((text) => expression.test(text));
    return {
      id,
      severity,
      title: message,
      rationale: "This line matches one of the repository's own `customRules`.",
      advice: '',
      languages: [],
      examples: { fires: [], silent: [] },
      appliesTo: paths && globMatcher(paths),
      find: (text) => text.split('\n').flatMap((code, index) => (matches(code) ? [{ lines: [index + 1], code }] : [])),
    };
  });
}
