import { longQuoteLines } from '../../languages/comments.js';
import { fileTypeOf } from '../../languages/languages.js';
import { locate } from '../../languages/matches.js';
import { isFixture, isTest } from '../../languages/path-kind.js';
import { examplesIn, type Hit, type TextRule } from './rule.js';

const MARKER_OR_FENCE = /^(?:(?:<{7}|>{7})(?: .*)?$|```|~~~)/gm;
/** The labels of the formats in which tools and models write edits. Git names a branch or a commit. */
const EDIT_LABEL = /^.{7} (SEARCH|REPLACE|FIND|ORIGINAL|UPDATED)\b/;
const GIT_OPENING = /^<{7} (HEAD|Updated upstream|[0-9a-f]{7,})\b/;
const MAY_BE_SHOWN = 'It is in a code block or in test data, so it may be there on purpose.';

export const conflictMarker: TextRule = {
  id: 'conflict-marker',
  severity: 'major',
  title: 'A merge conflict marker is left in',
  rationale: 'The merge was committed before its conflict was resolved, so the file is broken or holds both versions.',
  advice: 'Keep the right lines and delete the markers.',
  languages: ['any text file'],
  find(text, path) {
    if (!text.includes('<<<<<<<') && !text.includes('>>>>>>>')) return [];
    const language = fileTypeOf(path)?.language;
    const quotes = language ? longQuoteLines(text, language) : [];
    const blocks: (Hit & { isQuoted: boolean })[] = [];
    let open: Hit | undefined;
    let isFenced = false;
    let quotesAbove = 0;
    for (const { text: marker, line } of locate(text, MARKER_OR_FENCE)) {
      while ((quotes[quotesAbove] ?? line) < line) quotesAbove++;
      if (/^[`~]/.test(marker)) {
        isFenced = !isFenced && /\.(mdx?|markdown)$/i.test(path);
      } else if (open && marker.startsWith('>')) {
        open.lines.push(line);
        open = undefined;
      } else if (marker.length > 7) {
        const isQuoted = quotesAbove % 2 === 1;
        const mayBeShown = isFenced || isFixture(path) || (isQuoted && isTest(path));
        const block = { lines: [line], code: marker, doubt: mayBeShown ? MAY_BE_SHOWN : undefined, isQuoted };
        blocks.push(block);
        open = marker.startsWith('<') ? block : undefined;
      }
    }
    // A real conflict can fall inside a string too, and then has one of git's labels.
    return blocks
      .filter(({ code, isQuoted }) => !EDIT_LABEL.test(code) && (!isQuoted || GIT_OPENING.test(code)))
      .map(({ isQuoted, ...hit }) => hit);
  },
  examples: {
    fires: [
      ...examplesIn('src/limits.rb', '<<<<<<< HEAD\nLIMIT = 10\n=======\nLIMIT = 20\n>>>>>>> raise-limit'),
      ...examplesIn('app/sql.py', 'FIND = """\n<<<<<<< HEAD\nLIMIT 10\n=======\nLIMIT 20\n>>>>>>> more\n"""'),
      ...examplesIn('test/cart.test.js', 'const limit = 20;\n>>>>>>> raise-limit'),
    ],
    lowered: examplesIn('docs/merging.md', '```\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n```'),
    silent: [
      ...examplesIn('docs/index.rst', 'Licence\n=======\n\nHistory\n>>>>>>>'),
      ...examplesIn('app/prompt.py', 'EDIT = """<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n"""'),
      ...examplesIn(
        'src/merge.js',
        'const shown = `\n<<<<<<< yours\n${a}\n=======\n${b}\n>>>>>>> theirs\n`;',
        "const opens = line.startsWith('<<<<<<< ');",
      ),
    ],
  },
};
