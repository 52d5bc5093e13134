import { addedTexts, type ChangedFile } from '../../core/change.js';
import { globMatcher, type PathMatcher } from '../../core/globs.js';
import { isTest } from '../../languages/path-kind.js';
import { isPython } from '../index/paths.js';

const GITIGNORE = '.gitignore';
/** No real pattern is longer, and minimatch throws on a far longer one. */
const MAX_PATTERN_LENGTH = 4096;
const MODULE_ALIAS = /\bsys\.modules\[[^\]]{1,200}\] = /;

/** Which removed files may still load: one that enters .gitignore is generated now, and Python can alias a module. */
export function survivorMatcher(files: readonly ChangedFile[]): PathMatcher {
  const addsAlias = files.some(
    (file) => isPython(file.path) && !isTest(file.path) && addedTexts(file).some((text) => MODULE_ALIAS.test(text)),
  );
  const ignores = files
    .filter(({ path }) => path.endsWith(GITIGNORE))
    .map((file) => ({
      folder: file.path.slice(0, -GITIGNORE.length),
      matches: globMatcher(addedPatterns(file)),
    }));
  return (path) =>
    (addsAlias && isPython(path)) ||
    ignores.some(({ folder, matches }) => path.startsWith(folder) && matches(path.slice(folder.length)));
}

/** Braces are escaped: git does not expand them, and expanding many takes seconds a line. */
function addedPatterns(gitignore: ChangedFile): string[] {
  return addedTexts(gitignore)
    .filter((text) => text.length <= MAX_PATTERN_LENGTH && /^[^#\s]/.test(text))
    .map((text) => text.replace(/\\.|[{}]/g, (found) => (found.length === 1 ? `\\${found}` : found)));
}
