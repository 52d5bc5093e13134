import { reopenBlockComment } from '../fragment.js';
import type { Language } from '../pack.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';
import { syntax } from './syntax.js';

const grammar = { name: 'kotlin', wasm: '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm' };

export const kotlin: Language = {
  name: 'kotlin',
  files: [{ title: 'Kotlin', grammar, path: /\.kts?$/i, interpreter: /^(kotlin|kscript)$/ }],
  syntax,
  lineComment: '//',
  longQuote: /"""/g,
  endsLineAtReturn: true,
  mendFragment: reopenBlockComment,
  // The grammar takes `"$name"` for plain text, but not the form with braces.
  rewrite: (text) => text.replace(/\\.|\$([a-z_]\w*)/gi, (all, name) => (name ? `\${${name}}` : all)),
  dangers,
  examples,
};
