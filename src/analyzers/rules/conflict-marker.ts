import { isFixture } from '../../core/path-kind.js';
import { locate } from '../../languages/matches.js';
import { examplesIn, type Hit, type TextRule } from './rule.js';

const MARKER_OR_FENCE = /^(?:(?:<{7}|>{7})(?: .*)?$|```|~~~)/gm;
const MAY_BE_SHOWN = 'It is in a code block or a fixture, so it may be there on purpose.';

export const conflictMarker: TextRule = {
  id: 'conflict-marker',
  severity: 'major',
  title: 'A merge conflict marker is left in',
  rationale: 'The merge was committed before its conflict was resolved, so the file is broken or holds both versions.',
  advice: 'Keep the right lines and delete the markers.',
  languages: ['any text file'],
  find(text, path) {
    if (!text.includes('<<<<<<<') && !text.includes('>>>>>>>')) return [];
    const hits: Hit[] = [];
    let open: Hit | undefined;
    let isFenced = false;
    for (const { text: marker, line } of locate(text, MARKER_OR_FENCE)) {
      if (/^[`~]/.test(marker)) {
        isFenced = !isFenced && /\.(mdx?|markdown)$/i.test(path);
      } else if (open && marker.startsWith('>')) {
        open.lines.push(line);
        open = undefined;
      } else if (marker.length > 7) {
        const hit = { lines: [line], code: marker, doubt: isFenced || isFixture(path) ? MAY_BE_SHOWN : undefined };
        hits.push(hit);
        open = marker.startsWith('<') ? hit : undefined;
      }
    }
    return hits;
  },
  examples: {
    fires: [
      ...examplesIn('src/limits.rb', '<<<<<<< HEAD\nLIMIT = 10\n=======\nLIMIT = 20\n>>>>>>> raise-limit'),
      ...examplesIn('test/cart.test.js', 'const limit = 20;\n>>>>>>> raise-limit'),
    ],
    lowered: examplesIn('docs/merging.md', '```\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n```'),
    silent: [
      ...examplesIn('docs/index.rst', 'Licence\n=======\n\nHistory\n>>>>>>>'),
      ...examplesIn('src/merge.js', "const opens = line.startsWith('<<<<<<< ');"),
    ],
  },
};
