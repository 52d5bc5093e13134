import { Minimatch } from 'minimatch';

export type PathMatcher = (path: string) => boolean;

/**
 * Matches paths as .gitignore does: a pattern without an inner slash applies at any depth, a folder covers all
 * beneath it, dot files are ordinary, and a later `!pattern` takes paths back out. An accented letter matches
 * itself whether it is stored as one character or as two.
 */
export function globMatcher(patterns: readonly string[]): PathMatcher {
  const rules = patterns.map((pattern) => compile(pattern.normalize())).reverse();
  return (path) => {
    const name = path.normalize();
    return rules.find((rule) => rule.matches(name))?.includes ?? false;
  };
}

/** Such a pattern would be taken letter for letter, and so match nothing. */
export function hasUnpairedBrace(pattern: string): boolean {
  let depth = 0;
  for (const [token] of pattern.matchAll(/\\.|[{}]/g)) {
    if (token === '{') depth++;
    if (token === '}' && --depth < 0) return true;
  }
  return depth > 0;
}

function compile(pattern: string): { includes: boolean; matches: PathMatcher } {
  const includes = !pattern.startsWith('!');
  const written = (includes ? pattern : pattern.slice(1)).trim();
  const stem = written.replace(/\/+$/, '');
  const rooted = stem.includes('/') ? stem.replace(/^\.?\//, '') : `**/${stem}`;
  const forms = written.endsWith('/') ? [`${rooted}/**`] : [rooted, `${rooted}/**`];
  // Route folders such as app/[id]/ are typed without escapes, so brackets also match themselves.
  const literalBrackets = rooted.includes('[') ? forms.map((form) => form.replace(/(?<!\\)[[\]]/g, '\\$&')) : [];
  const options = { dot: true, nonegate: true, nocomment: true, noext: true, platform: 'linux' } as const;
  const words = literalWords(rooted);
  let globs: Minimatch[] | undefined;
  // Compiling is the dear part, and most patterns are for files that a change does not have.
  const matches = (path: string) => {
    if (!words.every((word) => path.includes(word))) return false;
    globs ??= [...forms, ...literalBrackets].map((form) => new Minimatch(form, options));
    return globs.some((glob) => glob.match(path));
  };
  return { includes, matches };
}

/** Text that every matching path holds. None is sure where `..` can take a folder back, or an escape hide a bracket. */
function literalWords(pattern: string): string[] {
  return /\.\.|\\/.test(pattern) ? [] : (pattern.replace(/[{[].*[}\]]/s, '*').match(/\w+/g) ?? []);
}
