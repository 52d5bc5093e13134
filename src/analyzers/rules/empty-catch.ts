import { linesOf } from '../../languages/matches.js';
import { isCode } from '../../languages/nodes.js';
import { examplesIn, TREE_LANGUAGES, type TreeRule } from './rule.js';

const EMPTY_CATCH = /(?<!\.)\bcatch\s*(\([^(){}]{0,200}\)\s*)?\{[\s;]*\}/g;
const SAYS_SO = /\b(ignored?|expected|unused)\s*\)/;
const CATCHES_ALL = /^except\s*:|\b(Base)?Exception\b/;

export const emptyCatch: TreeRule = {
  id: 'empty-catch',
  severity: 'minor',
  title: 'An error is caught and dropped',
  rationale: 'The program carries on as if nothing had happened, and leaves no trace of what went wrong.',
  advice: 'Handle, log or rethrow the error. If it is safe to drop, say why in a comment inside the block.',
  languages: TREE_LANGUAGES,
  relaxedInTests: true,
  reach: 4,
  candidates: {
    javascript: EMPTY_CATCH,
    java: EMPTY_CATCH,
    python: /\bexcept\b(\s*\([^():#]{0,300}\))?[^:#\n(]{0,200}:\s*(pass|\.\.\.)[ \t]*$/gm,
    go: /\berr != nil \{\s*\}(?! else)/g,
  },
  check(leaf, file, match) {
    if (!isCode(leaf) || SAYS_SO.test(match.text)) return undefined;
    // A narrow `except … pass` is how Python says "this may be absent".
    if (file.language === 'python' && !CATCHES_ALL.test(match.text)) return undefined;
    return { lines: linesOf(match), code: match.text };
  },
  examples: {
    fires: [
      ...examplesIn('src/save.js', 'try {\n  save();\n} catch (error) {}'),
      ...examplesIn('app/save.py', 'try:\n    save()\nexcept Exception:\n    pass'),
      ...examplesIn('store/save.go', 'func run() {\n\tif err := save(); err != nil {\n\t}\n}'),
      ...examplesIn('src/Save.java', 'void run() {\n  try { save(); } catch (IOException e) { }\n}'),
    ],
    silent: [
      ...examplesIn(
        'src/save.js',
        'try {\n  save();\n} catch {\n  // The cache is optional.\n}',
        "const sample = 'catch (e) {}';",
      ),
      ...examplesIn('app/save.py', 'try:\n    os.remove(path)\nexcept FileNotFoundError:\n    pass'),
      ...examplesIn('src/Save.java', 'void run() {\n  try { close(); } catch (IOException ignored) { }\n}'),
    ],
  },
};
