import { reopenBlockComment } from '../fragment.js';
import type { Language } from '../pack.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';
import { syntax } from './syntax.js';

const cGrammar = { name: 'c', wasm: 'tree-sitter-c/tree-sitter-c.wasm' };
const cppGrammar = { name: 'cpp', wasm: 'tree-sitter-cpp/tree-sitter-cpp.wasm' };

/** A character, or a string with the macro that follows it. */
const LITERAL = /'(?:\\.|[^\\\n])'|("(?:[^"\\\n]|\\.){0,2000}")(?:(\s{1,80})([A-Z]\w*)(?=\s*[",;)]))?/g;

/** The C++ grammar stumbles over a macro after a string, as in `"%" PRId64`, so a string takes its place. */
function spellOutMacros(text: string): string {
  return text.replace(LITERAL, (all, literal, space, macro) =>
    macro ? `${literal}${space}"${macro.startsWith('PRI') ? 'd' : macro}"` : all,
  );
}

export const c: Language = {
  name: 'c',
  files: [
    { title: 'C', grammar: cGrammar, path: /\.c$/, lacks: ['empty-catch'] },
    // A header may be in either language, and the larger grammar reads both.
    { title: 'C++', grammar: cppGrammar, path: /\.(cc|cpp|cxx|c\+\+|C|h|hh|hpp|hxx|ipp|inl|ino)$/ },
  ],
  syntax,
  lineComment: '//',
  longQuote: /\bR"\w*\(|\)\w*";/g,
  endsLineAtReturn: true,
  mendFragment: reopenBlockComment,
  rewrite: spellOutMacros,
  dangers,
  examples,
};
