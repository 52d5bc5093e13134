import { reopenBlockComment } from '../fragment.js';
import type { Language } from '../pack.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';
import { syntax } from './syntax.js';

const grammar = { name: 'kotlin', wasm: '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm' };

/** The grammar takes `"$name"` for plain text, and `find<User>(id)` for two comparisons. */
function rewrite(text: string): string {
  return text
    .replace(/\\.|\$([a-z_]\w*)/gi, (all, name) => (name ? `\${${name}}` : all))
    .replace(/(?<=\w)<[A-Z][\w.?*, <>]{0,100}>(?=\()/g, '');
}

export const kotlin: Language = {
  name: 'kotlin',
  files: [{ title: 'Kotlin', grammar, path: /\.kts?$/i, interpreter: /^(kotlin|kscript)$/ }],
  paths: {
    test: /[a-z](Tests?|IT)\.kt$/,
    build: /\.gradle\.kts$|(^|\/)buildSrc\//i,
    manifest: /(^|\/)build\.gradle\.kts$/,
  },
  syntax,
  lineComment: '//',
  longQuote: /"""/g,
  endsLineAtReturn: true,
  mendFragment: reopenBlockComment,
  rewrite,
  dangers,
  examples,
};
