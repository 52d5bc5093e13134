import type { Node } from 'web-tree-sitter';
import { reopenBlockComment } from '../fragment.js';
import { ancestorsOf, isComment } from '../nodes.js';
import type { Language } from '../pack.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';
import { expandMacros } from './macros.js';
import { syntax } from './syntax.js';

const grammar = { name: 'rust', wasm: 'tree-sitter-rust/tree-sitter-rust.wasm' };

const ONLY_IN_TESTS = /^#!?\[((\w+::)?(test|rstest|bench)\b|cfg\((all\()?test\b)/;

/** An item's attributes stand before it, and those of a file or a module at its start. */
function isMarkedAsTest(item: Node): boolean {
  const first = item.firstNamedChild;
  if (first?.type === 'inner_attribute_item' && ONLY_IN_TESTS.test(first.text)) return true;
  let above = item.previousNamedSibling;
  for (; above && (above.type === 'attribute_item' || isComment(above)); above = above.previousNamedSibling) {
    if (ONLY_IN_TESTS.test(above.text)) return true;
  }
  return false;
}

export const rust: Language = {
  name: 'rust',
  files: [{ title: 'Rust', grammar, path: /\.rs$/i }],
  paths: { build: /(^|\/)build\.rs$/i, manifest: /(^|\/)Cargo\.toml$/ },
  syntax,
  lineComment: '//',
  longQuote: /(?<!')"/g,
  mendFragment: reopenBlockComment,
  rewrite: expandMacros,
  isInTest: (node) => [...ancestorsOf(node)].some(isMarkedAsTest),
  dangers,
  examples,
};
