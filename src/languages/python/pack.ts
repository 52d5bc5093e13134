import { blank } from '../fragment.js';
import type { Grammar, Language } from '../pack.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';
import { codeCellsOf } from './notebook.js';
import { syntax } from './syntax.js';

const grammar: Grammar = { name: 'python', wasm: 'tree-sitter-python/tree-sitter-python.wasm' };

/** Prose before the closing quotes of a docstring is dropped, and a docstring that the hunk cuts short is closed. */
function balanceDocstrings(text: string): string {
  const first = text.indexOf('"""');
  if (first < 0) return text;
  const before = text.slice(0, first).trimEnd();
  const endsLine = /^[ \t]*(\)|\n|$)/.test(text.slice(first + 3, first + 100));
  const closes = endsLine && before !== '' && !/([:=(,]|\b[rfb]{1,2}|return)$/.test(before.slice(-10));
  const rest = closes ? blank(text.slice(0, first + 3)) + text.slice(first + 3) : text;
  return rest.split('"""').length % 2 === 0 ? `${rest}"""` : rest;
}

export const python: Language = {
  name: 'python',
  files: [
    { title: 'Python', grammar, path: /\.py[iw]?$/i, interpreter: /^(python|pypy)[\d.]*$|^uv$/ },
    { title: 'notebooks', grammar, path: /\.ipynb$/i, extract: codeCellsOf },
  ],
  paths: {
    test: /(^|\/)(test_[^/]*|tests|conftest)\.py$/,
    build: /^(setup|noxfile)\.py$/i,
    manifest: /(^|\/)(pyproject\.toml|setup\.py)$/,
  },
  syntax,
  lineComment: '#',
  longQuote: /"""|'''/g,
  endsLineAtReturn: true,
  readsIndentation: true,
  // A hunk may lack the quotes of the docstring that an example stands in.
  mendFragment: (text) => balanceDocstrings(text).replace(/^([ \t]*)>>> /gm, '$1#>> '),
  modules: () => import('./modules/system.js'),
  dangers,
  examples,
};
