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
