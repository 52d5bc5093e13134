import { expect, test } from '@jest/globals';
import { adding, rulesOn, summarise } from '../analyzers/rules/review.js';
import { makeChange, makeFile } from '../support/builders.js';

// Which of a file's text is code, and on which of its lines.

const evalAt = (path, ...lines) => lines.map((line) => `no-eval major ${path}:${line}`);
const code = (...source) => ({ cell_type: 'code', outputs: [{ text: ['eval(x)\n'] }], source });
const notebook = (cells, metadata = {}, indent = 1) => JSON.stringify({ cells, metadata }, null, indent);

test.each([
  ['A.vue', '<template>\n  <p>eval(x)</p>\n</template>\n<script setup lang="ts">\neval(x as string);\n</script>', [5]],
  ['A.vue', '<script generic="T extends Map<A, B>">eval(x)</script>\n<!-- <script>\neval(x)\n</script> -->', [1]],
  ['A.vue', '<template><p title="a <!--">a</p></template>\n<script>\neval(x);\n</script>', [3]],
  ['A.vue', '<script lang="tsx">\nconst A = (x) => <a b={eval(x)}>it\'s</a>;\n</script>', [2]],
  ['A.vue', '<script src="a.js" />\n<template>eval(x)</template>', []],
  ['A.vue', '<script>\n// ai-review-ignore no-eval: our own formula\neval(x);\n</script>', []],
  ['A.svelte', '<script module>\neval(a);\n</script>\n<script>\r\neval(b);\r\n</script>\n<p>eval(c)</p>', [2, 5]],
  ['A.svelte', '{#if shown}\n  Never call eval(x)\n{/if}', []],
  ['run', '#!/usr/bin/env node\neval(x);', [2]],
  ['run', '#!/usr/bin/env -S python3.12 -u\neval(x)', [2]],
  ['run.cgi', '#!/usr/local/bin/php\n<?php eval($x);', [2]],
  ['run', '#!/usr/bin/env npx tsx\neval(x as string);', [2]],
  ['run', '#!/usr/bin/env -S npx --yes tsx@4\neval(x);', [2]],
  ['run', '#!/usr/bin/env -S -u RUBYOPT bundle exec ruby\neval x', [2]],
  ['run', '#!/usr/bin/env -Spython3 -u\neval(x)', [2]],
  ['run', '#!/usr/bin/env -S NODE=/bin/node bash # not node\neval(x)', []],
  ['shop.module', '<?php\neval($x);', [2]],
  ['shop.admin.inc', '<?php\neval($x);', [2]],
  ['shop.install', '<?php\n// ai-review-ignore no-eval: our own formula\neval($x);', []],
  ['table.inc', 'return eval(x);', []],
  ['run', '#!/bin/sh\n# node\neval(x)', []],
  ['a.js', '// note\r return eval(x);\nok();\neval(y);', [1, 3]],
  ['a.ts', '// note\u2028 return eval(x);', [1]],
  ['a.js', '// note\u2029 eval(x);', [1]],
  ['a.py', 'a = 1 # note\reval(x)\neval(y)', [1, 2]],
  ['A.java', 'void f() { // note\r engine.eval(x); }', [1]],
  ['a.js', 'const total = price\n  * eval(x);', [2]],
  ['a.js', "const all = '**/*';\nconst total = price\n  * eval(x);", [3]],
  ['a.js', 'const text = `\n// ` + eval(x);', [2]],
  ['a.py', 'text = """\n# """ + eval(x)', [2]],
  ['a.rb', 'text = <<~A\n  # #{eval(x)}\nA', [2]],
  ['a.rb', 'text.split(/#/).each { |x| eval(code) }', [1]],
  ['a.rb', 'signs = %w[# a]; eval(x)\nsign = ?#; eval(y)\na % b # eval(z)', [1, 2]],
  ['a.php', '<?php // note ?><?php eval($x);', [1]],
  ['a.js', "/**\n * eval(x) is unsafe,\n * and so is `eval(y)`.\n */\n// Don't eval(z)", []],
])('%s: %j', async (path, text, lines) => {
  expect(await summarise(adding(path, text))).toEqual(evalAt(path, ...lines));
});

test.each([
  ['a code cell', notebook([code('import os\n', 'eval(x)')]), [14]],
  ['a source in one string', notebook([{ source: 'a = 1\neval(x)', cell_type: 'code' }]), [4]],
  ['a notebook on one line', notebook([code('a = 1'), code('eval(x)')], {}, 0), [1]],
  ['magics', notebook([code('!pip install "a\n', '%matplotlib inline\n', '%time eval(x)')]), [15]],
  ['prose, output and printing', notebook([{ cell_type: 'markdown', source: ['eval(x)'] }, code('print(1)')]), []],
  ['a constant from an earlier cell', notebook([code('x = "1"'), code('eval(x)')]), []],
  ['a cell for the shell', notebook([code('%%bash\n', 'eval(x)')]), []],
  ['an ignore comment', notebook([code('# ai-review-ignore no-eval: our own formula\n', 'eval(x)')]), []],
])('a notebook with %s', async (_, text, lines) => {
  expect(await summarise(adding('a.ipynb', text))).toEqual(evalAt('a.ipynb', ...lines));
});

test.each([
  ['a.php', ['   $a = 1;', '+  eval($x);', ' }'], [21]],
  ['a.php', [' <p>eval($x)</p>', '+<?php eval($x) ?>'], [21]],
  ['a.rb', ['     a = 1', '+    eval(x)', '   end', ' end'], [21]],
  ['A.vue', ['   const a = 1;', '+  eval(x);'], [21]],
  ['A.vue', ['+  eval(x);', ' </script>', '+<p>eval(x)</p>'], [20]],
  ['A.vue', ['   <p>', '+    eval(x)', '   </p>'], []],
  ['a.ipynb', ['     "a = 1\\n",', '+    "eval(x)"', '    ]'], [21]],
  ['a.js', [' const total = price', '+  * eval(x);'], [21]],
  ['a.js', ['  * Never call', '+ * eval(x) here.', '  *'], []],
  ['a.py', ['     For example:', '+    >>> eval(x)'], []],
])('a hunk of %s without its file: %j', async (path, patch, lines) => {
  expect(await summarise(makeChange([makeFile(path, patch, 20)]))).toEqual(evalAt(path, ...lines));
});

test.each([
  ['a.rb', 'a = 1', ['no-eval', 'sql-concat'], ['no-inner-html']],
  ['a.go', 'package a', ['sql-concat'], ['no-eval']],
  ['run', '#!/usr/bin/ruby', ['no-eval'], []],
  ['a.ex', 'Code.eval_string(x)', ['conflict-marker'], ['no-eval', 'sql-concat', 'unresolved-todo']],
  ['r.ipynb', notebook([code('eval(x)')]), ['no-eval'], ['debug-output']],
])('only the rules that can read %s count as run', async (path, text, ran, others) => {
  const checks = (await rulesOn(adding(path, text))).ledger.checksOn(path);
  expect(checks).toEqual(expect.arrayContaining(ran));
  expect(checks.filter((check) => others.includes(check))).toEqual([]);
});
