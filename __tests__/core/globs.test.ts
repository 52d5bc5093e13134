import { expect, test } from '@jest/globals';
import { globMatcher } from '../../src/core/globs.js';

test.each([
  [['legacy/'], 'legacy/a.js', true],
  [['legacy/'], 'src/legacy/deep/a.js', true],
  [['legacy/'], 'legacy', false],
  [['legacy'], 'src/legacy/a.js', true],
  [['/legacy'], 'src/legacy/a.js', false],
  [['./a/*.ts'], 'a/b.ts', true],
  [['a/*.ts'], 'x/a/b.ts', false],
  [['*.snap'], '.hidden/x/a.snap', true],
  [['**/*.md'], 'README.md', true],
  [['app/[id]/'], 'app/[id]/page.tsx', true],
  [['*.[ch]'], 'src/a.h', true],
  [['app/(shop)/**'], 'app/(shop)/page.tsx', true],
  [['*.{js,ts}'], 'a.ts', true],
  [['docs/', '!docs/api.md'], 'docs/api.md', false],
  [['cafe\u0301/'], 'caf\u00e9/a.js', true],
  [['caf\u00e9/'], 'cafe\u0301/a.js', true],
  [['caf?/'], 'cafe\u0301/a.js', true],
  [['caf\u00e9/'], 'cafe/a.js', false],
  [[], 'a.js', false],
])('%j on %s gives %s', (patterns, path, expected) => {
  expect(globMatcher(patterns)(path)).toBe(expected);
});
