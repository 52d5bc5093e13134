import { expect, test } from '@jest/globals';
import { Layout } from '../../src/repo/layout/layout.js';

test.each([
  [
    'a.c',
    'static struct cmd *parse(int a,\n                         int b)\n{\n#if X\n    run(a);\n#endif\nfail:\n    each(a, b) {\n    }\n}\nint declared(void);',
    ['function parse 1-10'],
  ],
  [
    'a.h',
    '#define LIMIT 3\nstruct queue {\n    struct item *head;\n};',
    ['value LIMIT 1-1', 'type queue 2-4', 'value head 3-3'],
  ],
  [
    'a.go',
    'type Store struct {\n\tpath  string\n}\n\nfunc (s *Store) Flush(\n\tn int,\n) error {\n\tx := 1\n}',
    ['type Store 1-3', 'value path 2-2', 'function Flush 5-9'],
  ],
  [
    'a.py',
    'class A(B):\n    size = 1\n    async def f(\n        self,\n    ):\n        """Doc\ndef no(): pass\n        """\n        x = 1\n',
    ['type A 1-9', 'value size 2-2', 'function f 3-9'],
  ],
  ['a.rb', 'module M\n  def self.ok?\n    go\n  rescue E\n    nil\n  end\nend', ['type M 1-7', 'function ok 2-6']],
  [
    'a.ts',
    "export const f = async (a) => {\n  it('x', () => {\n  });\n};\nclass A {\n  #run<T>(a: T): void {\n    if (a) {\n    }\n  }\n}",
    ['function f 1-4', 'type A 5-10', 'function #run 6-9'],
  ],
  [
    'a.rs',
    'impl Read for File {\n    pub(crate) fn read<T>(&self) {\n        let n = 1;\n    }\n}',
    ['type File 1-5', 'function read 2-4'],
  ],
  [
    'A.cs',
    'public class A\n{\n    public async Task<int> Run(int a)\n    {\n        return Go(a);\n    }\n}',
    ['type A 1-7', 'function Run 3-6'],
  ],
  ['b.c', 'int one(int a) // why\n{\n}\nint two(void) /* why */\n{\n}', ['function one 1-3', 'function two 4-6']],
  ['B.cs', 'public int Total(int a) =>\n    Go(a);', ['function Total 1-2']],
  ['C.cs', 'public async Task<(int A, string B)> Load(int a)\n{\n}', ['function Load 1-3']],
  ['a.kt', 'fun <T : Comparable<T>> List<T>.top(): T {\n}', ['function top 1-2']],
  ['b.kt', 'private infix fun String?.or(other: String) =\n    this ?: other', ['function or 1-2']],
  ['a.cpp', 'std::vector<V>& Table<K, V>::rows(int n) const {\n}', ['function rows 1-2']],
  ['ffi.rs', 'pub unsafe extern "C" fn start() {\n}', ['function start 1-2']],
  [
    'State.java',
    'enum State {\n    InBody {\n        boolean process(Token t) {\n        }\n    },\n}',
    ['type State 1-6', 'type InBody 2-5', 'function process 3-4'],
  ],
  [
    'a.php',
    'class A {\r\n    public static function &load($a) {\r\n        $b = 1;\r\n    }\r\n}',
    ['type A 1-5', 'function load 2-4'],
  ],
  [
    'b.php',
    "class A {\n    function f() {\n        return <<<'EOF'\ntext\nEOF;\n    }\n    function g() {\n    }\n}",
    ['type A 1-9', 'function f 2-6', 'function g 7-8'],
  ],
  ['b.py', 'try:\n    pass\nexcept ImportError:\n    pass\n', []],
])('the declarations of %s', (path, text, expected) => {
  const layout = new Layout(path, text);
  const found = layout.lines.flatMap((_, index) => layout.declarationOn(index + 1) ?? []);
  expect(found.map(({ kind, name, line, endLine }) => `${kind} ${name} ${line}-${endLine}`)).toEqual(expected);
});
