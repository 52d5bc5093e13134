import { describe, expect, test } from '@jest/globals';
import { SCANNING_RULES } from '../../src/analyzers/rules/registry.js';
import { LANGUAGES } from '../../src/languages/languages.js';
import { wordsIn } from '../../src/languages/nodes.js';
import { outlineOf } from '../../src/languages/outline.js';
import { SyntaxParser } from '../../src/languages/parser.js';

const parser = new SyntaxParser();

describe.each(LANGUAGES)('$name', ({ files, syntax, dangers, examples }) => {
  test('names only node types that one of its grammars has', async () => {
    const lists = [...Object.values(syntax.kinds), ...Object.values(syntax.symbols)];
    let unknown = [...lists.flatMap((list) => wordsIn(list)), ...Object.keys(syntax.roles)];
    for (const { grammar } of files) {
      const types = await parser.withTree(grammar.name, '', (root) => root.tree.language.types);
      unknown = unknown.filter((type) => !types.includes(type));
    }
    expect(unknown).toEqual([]);
  });

  test('describes only rules that exist, each with an example that is reported', () => {
    const ids = Object.keys(dangers).sort();
    expect(SCANNING_RULES.map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
    expect(Object.keys(examples).sort()).toEqual(ids);
    expect(ids.filter((id) => !examples[id].fires)).toEqual([]);
  });
});

test.each([
  [
    'cart.rb',
    'module Shop\n  class Base::Cart\n    TAX = 2\n    def empty?\n      true\n    end\n    def self.load(id) = id\n  end\nend\n',
    ['class Shop 1-9', 'class Shop.Cart 2-8', 'field Cart.TAX 3-3', 'method Cart.empty? 4-6', 'method Cart.load 7-7'],
  ],
  [
    'Cart.php',
    '<?php\nclass Cart {\n  const TAX = 2;\n  public function total() {\n    $sum = 1;\n  }\n}\nfunction load() {}\ninterface Priced {}\n',
    ['class Cart 2-7', 'field Cart.TAX 3-3', 'method Cart.total 4-6', 'function load 8-8', 'type Priced 9-9'],
  ],
  [
    'Cart.cs',
    'namespace Shop;\nclass Cart {\n  const int Tax = 2;\n  public int Size { get; }\n  int Total() {\n    var sum = 1;\n  }\n}\ninterface IPriced {}\n',
    ['class Cart 2-8', 'field Cart.Tax 3-3', 'field Cart.Size 4-4', 'method Cart.Total 5-7', 'type IPriced 9-9'],
  ],
  [
    'Cart.kt',
    'const val TAX = 2\nclass Cart {\n  val size = 1\n  fun total() {\n    val sum = "$size"\n  }\n}\nfun String.load() = 1\n',
    ['variable TAX 1-1', 'class Cart 2-7', 'field Cart.size 3-3', 'method Cart.total 4-6', 'function load 8-8'],
  ],
  [
    'cart.rs',
    'const TAX: u8 = 2;\nstruct Cart<T>(T);\nimpl<T> Priced for Cart<T> {\n  fn total(&self) {\n    let sum = 1;\n  }\n}\n',
    ['variable TAX 1-1', 'type Cart 2-2', 'class Cart 3-7', 'method Cart.total 4-6'],
  ],
  [
    'cart.c',
    '#define TAX 2\nstatic int size = 1;\ntypedef long cents;\nchar *load(struct cart *cart) {\n  int sum = 1;\n}\n',
    ['variable TAX 1-1', 'variable size 2-2', 'type cents 3-3', 'function load 4-6'],
  ],
  [
    'cart.cpp',
    'namespace shop {\nclass Cart {\n  int size() { return 1; }\n};\nconst Item &Cart::first() {\n}\n}\n',
    ['class Cart 2-4', 'method Cart.size 3-3', 'function first 5-6'],
  ],
  [
    'Cart.vue',
    '<template>\n  <p>function no() {}</p>\n</template>\n<script lang="ts">\nfunction total() {\n}\n</script>\n',
    ['function total 5-6'],
  ],
  ['deploy', '#!/usr/bin/env python3\ndef main():\n    pass\n', ['function main 2-3']],
])('the symbols of %s', async (path, text, expected) => {
  const symbols = await outlineOf(path, text, parser);
  const shown = symbols.map(
    (it) => `${it.kind} ${it.parent ? `${it.parent}.` : ''}${it.name} ${it.line}-${it.endLine}`,
  );
  expect(shown).toEqual(expected);
});
