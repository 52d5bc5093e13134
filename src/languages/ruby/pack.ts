import type { Language } from '../pack.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';
import { syntax } from './syntax.js';

const grammar = { name: 'ruby', wasm: 'tree-sitter-ruby/tree-sitter-ruby.wasm' };

export const ruby: Language = {
  name: 'ruby',
  files: [
    {
      title: 'Ruby',
      grammar,
      path: /\.(rb|rake|ru|gemspec|jbuilder)$|(^|\/)(Rakefile|Gemfile)$/,
      interpreter: /^j?ruby[\d.]*$/,
    },
  ],
  paths: {
    build: /(^|\/)(Rakefile|Gemfile|extconf\.rb)$|\.gemspec$/i,
    chore:
      /\.rake$|(^|\/)(lib\/tasks\/.*|config\/deploy(\/.*)?)\.rb$|(^|\/)db\/(\w*migrat\w+|seeds?|default|data)\b.*\.rb$/,
    manifest: /(^|\/)Gemfile$/,
  },
  syntax,
  lineComment: '#',
  longQuote: /<<[~-]?['"]?[A-Z]|^\s*[A-Z_]+$|"/g,
  holdsPages: true,
  dangers,
  examples,
};
