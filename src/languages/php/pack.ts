import { reopenBlockComment } from '../fragment.js';
import type { Language } from '../pack.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';
import { syntax } from './syntax.js';

const grammar = { name: 'php', wasm: 'tree-sitter-php/tree-sitter-php.wasm' };

/** Without an opening tag, a hunk would be read as a page of text. */
function mendFragment(text: string): string {
  const startsInPage = /<\?|\?>/.exec(text)?.[0] === '<?';
  return startsInPage ? text : `<?php ${reopenBlockComment(text)}`;
}

export const php: Language = {
  name: 'php',
  files: [
    {
      title: 'PHP',
      grammar,
      path: /\.(php\d?|phtml|module)$/i,
      interpreter: /^php[\d.]*$/,
      // Other tools share the names of Drupal's `.inc`, `.install` and `.theme` files.
      opening: /^\uFEFF?<\?php\b/,
    },
  ],
  paths: {
    test: /[a-z](Tests?|IT)\.php$/,
    chore: /(^|\/)([mM]igrations?|Schema)\/.+\.php$/,
    manifest: /(^|\/)composer\.json$/,
  },
  syntax,
  lineComment: '//',
  longQuote: /<<<|^\s*[A-Z_]+[;,)]*$|"/g,
  endsLineAtReturn: true,
  mendFragment,
  holdsPages: true,
  dangers,
  examples,
};
