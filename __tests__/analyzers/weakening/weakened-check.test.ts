import { describe, expect, test } from '@jest/globals';
import { weakenedCheck } from '../../../src/analyzers/rules/weakened-check.js';
import { analyzeWeakening } from '../../../src/analyzers/weakening/analyze.js';
import { makeChange, makeConfig, makeFile, makeTree } from '../../support/builders.js';
import { answer, closeScenarios, scenario } from '../../support/scenario.js';

/** Each file is a patch of all its lines, in which a changed line starts with `+` or `-` and any other with a space. */
async function found(patches, { withTrees = true, others = {} } = {}) {
  const entries = Object.entries(patches).map(([path, patch]) => [path, patch.split('\n')]);
  const files = entries.map(([path, lines]) => {
    const only = (sign) => lines.every((line) => line.startsWith(sign));
    return { ...makeFile(path, lines), status: only('+') ? 'added' : only('-') ? 'deleted' : 'modified' };
  });
  const treeWithout = (sign) => {
    const kept = entries.map(([path, lines]) => [path, lines.filter((line) => !line.startsWith(sign))]);
    const texts = kept.map(([path, lines]) => [path, lines.map((line) => line.slice(1)).join('\n')]);
    return makeTree({ ...others, ...Object.fromEntries(texts.filter(([, text]) => text)) });
  };
  const change = makeChange(files, withTrees ? { before: treeWithout('+'), after: treeWithout('-') } : {});
  const input = { change, reviewed: files, settings: { config: makeConfig() }, isOff: () => false };
  return (await analyzeWeakening(input)).findings;
}
const titles = async (...args) => (await found(...args)).map(({ title }) => title);
const signed = (sign, text) => text.replace(/^/gm, sign);

/** A path, the lines above and below a test's assertion, the assertion, and edits of the test that skip it. */
const FRAMEWORKS = [
  [
    'a.test.js',
    "it('adds', () => {",
    '  expect(total(1)).toBe(2);',
    '});',
    ['it(', 'it.skip('],
    ['it(', 'xit('],
    ["', ", "', { skip: true }, "],
    ["', ", "', { skip: isWindows }, "],
    ["', ", "', {\n  skip: process.env.CI,\n}, "],
    ['it(', 'it.runIf(isLinux)('],
    ['{', '{\n  return;'],
  ],
  [
    'a.spec.ts',
    "test(\n  'adds',\n  async () => {",
    '    assert.equal(total(1), 2);',
    '  },\n);',
    ['test(', 'test.fixme('],
  ],
  [
    'test_a.py',
    'def test_adds():\n    cart = fill()',
    '    assert total(cart) == 2',
    '',
    ['def', '@pytest.mark.skip(\n    reason="flaky",\n)\ndef'],
    ['def ', 'def _'],
    ['def', '@skip_on_windows\ndef'],
    ['    cart', '    pytest.skip("later")\n    cart'],
  ],
  [
    'tests/a.py',
    'class Cart(TestCase):\n    def test_adds(self):',
    '        self.assertEqual(total(1), 2)',
    '',
    ['    def', '    @unittest.skip("later")\n    def'],
  ],
  [
    'a_test.go',
    'func TestAdds(t *testing.T) {',
    '\tif total(1) != 2 {\n\t\tt.Fatal("wrong")\n\t}',
    '}',
    ['{', '{\n\tt.Skip("flaky")'],
    ['{', '{\n\tskipOnWindows(t)'],
  ],
  [
    'CartTest.java',
    'class ATest {\n  @Test\n  void adds() {',
    '    assertEquals(2, total(1));',
    '  }\n}',
    ['  @Test', '  @Disabled("flaky")\n  @Test'],
  ],
  [
    'CartTest.kt',
    'class ATest {\n  @Test fun `adds tax`() {',
    '    total(1) shouldBe 2',
    '  }\n}',
    ['  @Test', '  @Ignore\n  @Test'],
  ],
  [
    'a_spec.rb',
    "describe Cart do\n  it 'adds' do",
    '    expect(total(1)).to eq(2)',
    '  end\nend',
    [' it', ' xit'],
    ["' do", "', skip: 'flaky' do"],
  ],
  ['test/a_test.rb', 'def test_adds', '  assert_equal 2, total(1)', 'end', ['adds', 'adds\n  skip "flaky"']],
  [
    'CartTest.php',
    'public function testAdds(): void\n{',
    '    $this->assertSame(2, total(1));',
    '}',
    ['{', "{\n    $this->markTestSkipped('flaky');"],
  ],
  [
    'CartTests.cs',
    '[Fact]\npublic void Adds()\n{',
    '    Assert.Equal(2, Total(1));',
    '}',
    ['[Fact]', '[Fact(Skip = "flaky")]'],
    ['[Fact]', '[Test, Ignore("flaky")]'],
  ],
  [
    'src/a.rs',
    'mod tests {\n    #[test]\n    fn adds() {',
    '        assert_eq!(total(1), 2);',
    '    }\n}',
    ['    fn', '    #[ignore]\n    fn'],
  ],
  [
    'test/a.cpp',
    'TEST(Cart, Adds) {',
    '  EXPECT_EQ(total(1), 2);',
    '}',
    ['Adds', 'DISABLED_Adds'],
    ['{', '{\n  GTEST_SKIP();'],
  ],
  ['test/a.c', 'void test_adds(void) {', '  TEST_ASSERT_EQUAL(2, total(1));', '}', ['{', '{\n  TEST_IGNORE();']],
].map(([path, head, assertion, foot, ...skips]) => ({ path, head, assertion, foot, skips }));

describe.each(FRAMEWORKS)('$path', ({ path, head, assertion, foot, skips }) => {
  const whole = [head, assertion, foot].join('\n');
  const around = (middle) => [signed(' ', head), middle, signed(' ', foot)].join('\n');
  const newHead = (from, to) => [signed('-', from), signed('+', to), signed(' ', `${assertion}\n${foot}`)].join('\n');

  test.each(skips)('is skipped by %j to %j, but not if it is new or ran only now', async (from, to) => {
    const skipped = head.replace(from, () => to);
    for (const withTrees of [true, false]) {
      expect(await titles({ [path]: newHead(head, skipped) }, { withTrees })).toEqual(['A test is newly skipped']);
    }
    expect(await titles({ [path]: newHead(skipped, head) })).toEqual([]);
    expect(
      await titles({
        [path]: ` \n${signed(
          '+',
          whole.replace(head, () => skipped),
        )}`,
      }),
    ).toEqual([]);
  });

  test('loses its assertion', async () => {
    expect(await titles({ [path]: around(signed('-', assertion)) })).toEqual(['A test no longer asserts anything']);
  });

  test('is removed while its code stays', async () => {
    expect(await titles({ [path]: ` \n${signed('-', whole)}` })).toEqual([
      'A test is removed, and the code under test stays',
    ]);
  });

  test('stays silent when it is rewritten, moves or goes with its feature', async () => {
    const gone = { [path]: ` \n${signed('-', whole)}` };
    expect(
      await titles({ [path]: around(`${signed('-', assertion)}\n+${assertion.match(/^\s*/)}checkTotal(1, 2)`) }),
    ).toEqual([]);
    expect(await titles({ ...gone, [`tests/moved/${path}`]: signed('+', whole) })).toEqual([]);
    expect(await titles({ ...gone, 'src/cart.x': ' start\n-define total, Total' })).toEqual([]);
  });
});

const JS = (body) => ` it('adds', () => {\n${body}\n });`;
const WORKFLOW = '.github/workflows/ci.yml';
const steps = (lines) => ` jobs:\n   build:\n     steps:\n       - uses: actions/checkout@v4\n${lines}`;
const swap = (lead, from, to) => `${signed(' ', lead)}\n-${from}\n+${to}`;

test.each([
  ['test_a.py', '+@pytest.mark.xfail\n def test_a():\n     assert a()', 'A test is newly expected to fail'],
  ['test_a.py', '+pytestmark = pytest.mark.skip\n def test_a():\n     assert a()', 'Tests are newly skipped'],
  ['a.test.js', "-describe('a', () => {\n+describe.skip('a', () => {\n   it('b', b);\n });", 'Tests are newly skipped'],
  ['a.test.js', JS('   expect(a).toBe(1);\n-  expect(b).toBe(2);'), 'A test loses assertions'],
  ['a.test.js', JS('-  expect(b).toBe(2);\n+  // expect(b).toBe(2);'), 'A test no longer asserts anything'],
  ['a.test.js', JS('-  expect(b).toBe(2);\n+  expect(true).toBe(true);'), 'A test no longer asserts anything'],
  ['a.test.js', JS('-  expect(total(1)).toBe(2);\n+  total(1);'), 'A test no longer asserts anything'],
  ['a.test.js', `+/*\n${JS('   expect(b).toBe(2);')}\n+*/`, 'A test is removed, and the code under test stays'],
  [
    'CartTest.java',
    '-@Test\n void adds() {\n   assertTrue(a());\n }',
    'A test is removed, and the code under test stays',
  ],
  ['test_a.py', ' def test_a():\n-    assert a()\n+    assert True', 'A test no longer asserts anything'],
  [
    WORKFLOW,
    steps('       - run: npm test\n+        continue-on-error: true'),
    'A CI step may now fail without failing the build',
  ],
  [
    WORKFLOW,
    ' jobs:\n   lint:\n+    continue-on-error: true\n     steps:\n       - run: ./ci',
    'A CI step may now fail without failing the build',
  ],
  [WORKFLOW, steps('       - name: Test\n+        if: ${{ false }}\n         run: pytest'), 'A CI step no longer runs'],
  [
    WORKFLOW,
    steps('-      - run: cargo clippy\n+      - run: cargo clippy || true'),
    'The failure of a check is now ignored',
  ],
  [WORKFLOW, steps('-      - name: Test\n-        run: go test ./...'), 'A step that runs tests is removed'],
  [WORKFLOW, steps('-      - run: npm test\n+      # - run: npm test'), 'A step that runs tests is removed'],
  [WORKFLOW, steps('       - run: npm test\n-      - run: npm run test:e2e'), 'A step that runs tests is removed'],
  [
    WORKFLOW,
    steps('-      - run: mvn verify\n+      - run: mvn verify -DskipTests'),
    'A step that runs tests is removed',
  ],
  [
    '.gitlab-ci.yml',
    ' rspec:\n   script: bundle exec rspec\n+  allow_failure: true',
    'A CI step may now fail without failing the build',
  ],
  ['package.json', swap('{', '"test": "jest",', '"test": "jest || true",'), 'The failure of a check is now ignored'],
  ['package.json', swap('{', '"test": "jest",', '"test": "echo ok",'), 'A step that runs tests is removed'],
  [
    'jest.config.js',
    swap('coverageThreshold: {\n  global: {', '    lines: 90,', '    lines: 70,'),
    'A coverage threshold is lowered',
  ],
  [
    'vitest.config.ts',
    swap('test: {', 'thresholds: { lines: 90, branches: 80 }', 'thresholds: { lines: 90, branches: 8 }'),
    'A coverage threshold is lowered',
  ],
  [
    'pytest.ini',
    swap('[pytest]', 'addopts = --cov-fail-under=90', 'addopts = --cov-fail-under=50'),
    'A coverage threshold is lowered',
  ],
  ['pyproject.toml', ' [tool.coverage.report]\n-fail_under = 90', 'A coverage threshold is removed'],
  ['codecov.yml', swap('project:', '  target: 90%', '  target: 60%'), 'A coverage threshold is lowered'],
  [
    'pom.xml',
    swap('<limit>', '  <minimum>0.80</minimum>', '  <minimum>0.5</minimum>'),
    'A coverage threshold is lowered',
  ],
  [
    'spec/spec_helper.rb',
    swap('start', 'SimpleCov.minimum_coverage 90', 'SimpleCov.minimum_coverage 10'),
    'A coverage threshold is lowered',
  ],
  [
    'A.csproj',
    swap('<Project>', '<Threshold>80</Threshold>', '<Threshold>40</Threshold>'),
    'A coverage threshold is lowered',
  ],
  ['phpstan.neon', swap('parameters:', '  level: 8', '  level: 4'), 'A strictness level is lowered'],
  ['phpstan.neon', swap('parameters:', '  level: max', '  level: 4'), 'A strictness level is lowered'],
  ['tsconfig.json', swap('{', '"strict": true,', '"strict": false,'), 'A strictness setting is turned off'],
  ['tsconfig.json', ' {\n "strict": true,\n+"strictNullChecks": false,', 'A strictness setting is turned off'],
  ['tsconfig.json', ' {\n-"strict": true,', 'A strictness setting is turned off'],
  ['pyproject.toml', swap('[tool.mypy]', 'strict = true', 'strict = false'), 'A strictness setting is turned off'],
  ['mypy.ini', ' [mypy]\n+[mypy-shop.cart]\n+ignore_errors = True', 'A strictness setting is turned off'],
  [
    'A.csproj',
    swap(
      '<Project>',
      '<TreatWarningsAsErrors>true</TreatWarningsAsErrors>',
      '<TreatWarningsAsErrors>false</TreatWarningsAsErrors>',
    ),
    'A strictness setting is turned off',
  ],
  [
    'build.gradle.kts',
    swap('kotlin {', 'allWarningsAsErrors.set(true)', 'allWarningsAsErrors.set(false)'),
    'A strictness setting is turned off',
  ],
  [
    'CMakeLists.txt',
    swap('project(a)', 'add_compile_options(-Wall -Werror)', 'add_compile_options(-Wall)'),
    'A strictness setting is turned off',
  ],
  [
    '.eslintrc.json',
    swap('"rules": {', '  "eqeqeq": ["error", "always"],', '  "eqeqeq": "off",'),
    "A linter's rule is turned off",
  ],
  ['src/a.ts', '+// @ts-nocheck\n run();', 'The whole file is exempted from the type checker'],
  ['src/a.py', '+# mypy: ignore-errors\n run()', 'The whole file is exempted from the type checker'],
  ['src/a.js', '+/* eslint-disable */\n run();', 'The whole file is exempted from the linter'],
  ['src/a.py', '+# ruff: noqa\n run()', 'The whole file is exempted from the linter'],
  ['src/a.rb', '+# rubocop:disable all\n run', 'The whole file is exempted from the linter'],
  ['src/a.rs', '+#![allow(clippy::all)]\n fn a() {}', 'The whole file is exempted from the linter'],
  ['src/a.go', '+//nolint:all\n package a', 'The whole file is exempted from the linter'],
  ['src/a.rb', '-# typed: strict\n+# typed: false\n run', 'The file is no longer checked strictly'],
  ['.eslintignore', ' dist\n+src/cart.ts', 'Code is newly excluded from a check'],
  [
    'tsconfig.json',
    swap('{', '"exclude": ["dist"]', '"exclude": ["dist", "src/cart.ts"]'),
    'Code is newly excluded from a check',
  ],
  ['eslint.config.js', " {\n   ignores: [\n+    'src/**',\n   ],", 'Code is newly excluded from a check'],
  [
    'CartTests.cs',
    '-[FactMySql]\n+[FactMySql(Skip = "later")]\n void Adds() {\n   Run();\n }',
    'A test is newly skipped',
  ],
  ['test_a.py', '+@skip\n @skipIf(WINDOWS)\n def test_a():\n     assert a()', 'A test is newly skipped'],
  [
    'a_test.go',
    ' func TestA(t *testing.T) {\n+\tt.Skip()\n \tif testing.Short() {\n \t\tt.Skip()\n \t}\n }',
    'A test is newly skipped',
  ],
  [
    'test_a.py',
    ' @parametrize("n", [\n-    1,\n+    param(1, marks=mark.xfail),\n ])\n def test_a(n):\n     assert a(n)',
    'A test is newly expected to fail',
  ],
  ['Makefile', swap('types:', '\tmypy src --strict', '\tmypy src'), 'A strictness setting is turned off'],
  ['vitest.config.ts', " coverage: {\n+  exclude: ['src/**'],", 'Code is newly excluded from a check'],
  ['test_a.py', '-@skipIf(WINDOWS)\n+@skip\n def test_a():\n     assert a()', 'A test is newly skipped'],
  [
    'test/a.cpp',
    '-BOOST_AUTO_TEST_CASE(adds) {\n+BOOST_AUTO_TEST_CASE(adds, *utf::disabled()) {\n   BOOST_CHECK(a());\n }',
    'A test is newly skipped',
  ],
  [
    'test_a.py',
    ' class Cart(TestCase):\n+    def setUp(self):\n+        self.skipTest("later")\n     def test_a(self):\n         assert a()',
    'Tests are newly skipped',
  ],
  [
    'a_test.go',
    ' func TestA(t *testing.T) {\n-\tif err != nil {\n-\t\tt.Fatal(err)\n+\tif err  != nil {\n+\t\tt.Skip(err)\n \t}\n }',
    'A test is newly skipped',
  ],
  ['a.test.js', JS('-  expect(b).toBe(2);\n+  console.log(b, 2);'), 'A test no longer asserts anything'],
  [
    'a.test.js',
    "-describe(A.name, () => {\n+describe.skip(A.name, () => {\n   it('b', b);\n });",
    'Tests are newly skipped',
  ],
  ['a_spec.rb', " describe A do\n+  before { skip 'flaky' }\n   it 'b' do\n   end\n end", 'Tests are newly skipped'],
  ['tests/A.php', " it('a', function () {\n   run();\n-});\n+})->skip();", 'A test is newly skipped'],
  ['test/a.c', ' void test_a(void **state) {\n-  assert_true(a());\n }', 'A test no longer asserts anything'],
  [
    'test/a.cpp',
    '+#if 0\n TEST(Cart, Adds) {\n   EXPECT_TRUE(a());\n }\n+#endif',
    'A test is removed, and the code under test stays',
  ],
  [
    'CartTest.java',
    ' class CartTest {\n-  @Test\n+  // @Test\n   void adds() {\n     assertTrue(a());\n   }\n }',
    'A test is removed, and the code under test stays',
  ],
  [
    WORKFLOW,
    steps('       - run: |\n           pip install ruff\n           ruff check .\n+        continue-on-error: true'),
    'A CI step may now fail without failing the build',
  ],
  [WORKFLOW, steps('-      - run: make check'), 'A step that runs tests is removed'],
  [
    WORKFLOW,
    steps('-      - run: gradle build\n+      - run: gradle build -x test'),
    'A build no longer runs its tests',
  ],
  ['Makefile', swap('test:', '\tgo test ./...', '\t-go test ./...'), 'The failure of a check is now ignored'],
  ['ruff.toml', ' [lint.per-file-ignores]\n+"src/cart.ts" = ["ALL"]', 'Code is newly excluded from a check'],
  ['test_a.py', ' def test_a():\n-    assert paid\n     assert total == 1', 'A test loses assertions'],
  [
    'CartTests.cs',
    ' [Test]\n void Adds() {\n-  Assert.True(Run());\n+  Assert.Pass();\n }',
    'A test no longer asserts anything',
  ],
  [
    'CartTest.php',
    ' function testA() {\n-  $this->assertTrue(a());\n+  $this->expectNotToPerformAssertions();\n }',
    'A test no longer asserts anything',
  ],
  ['a_spec.rb', "-it 'adds' do\n+it 'adds', :skip do\n   run\n end", 'A test is newly skipped'],
  ['a.test.js', " it(\n   'adds',\n+  { skip: true },\n   () => {\n   },\n );", 'A test is newly skipped'],
  ['src/a.rs', ' #[test]\n+#[should_panic]\n fn a() {\n     assert!(done());\n }', 'A test is newly expected to fail'],
  ...[
    [
      'test_a.py',
      ' def test_a():\n-    assert a()\n+    try:\n+        assert a()\n+    except AssertionError:\n+        pass',
    ],
    [
      'test_a.py',
      ' def test_a():\n-    assert a()\n+    try:\n+        assert a()\n+    except Exception as e: print(e)',
    ],
    ['test_a.py', ' def test_a():\n-    assert a()\n+    with suppress(AssertionError):\n+        assert a()'],
    [
      'a.test.js',
      JS('-  expect(a).toBe(1);\n+  try {\n+    expect(a).toBe(1);\n+  } catch (e) {\n+    // flaky\n+  }'),
    ],
    ['a.test.js', JS('-  expect(a).toBe(1);\n+  try { expect(a).toBe(1); } catch {}')],
    [
      'CartTests.cs',
      ' [Fact]\n void A()\n {\n+  try\n+  {\n     Assert.True(A());\n+  }\n+  catch (Exception)\n+  {\n+  }\n }',
    ],
    [
      'CartTest.java',
      ' @Test\n void a() {\n+  try {\n     assertTrue(a());\n+  } catch (AssertionError e) {\n+  }\n }',
    ],
    ['test/a_test.rb', ' def test_a\n+  begin\n     assert a\n+  rescue Minitest::Assertion\n+  end\n end'],
  ].map((each) => [...each, 'The failure of an assertion is now caught and ignored']),
  ...[
    '       - run: |\n+          set +e\n           npm test\n           echo done',
    '-      - run: npm test\n+      - run: |\n+          set +e\n+          npm test',
    '-      - run: npm test\n+      - run: set +e; npm test',
  ].map((lines) => [WORKFLOW, steps(lines), 'The failure of a check is now ignored']),
  ...[
    ...[
      ['pytest tests', '--deselect tests/test_cart.py::test_adds'],
      ['pytest', '--ignore=tests/test_cart.py'],
      ['pytest -v', '-k "not adds"'],
      ['pytest', '-k "not adds and not rounds"'],
      ['npm test', '-- --testPathIgnorePatterns cart'],
      ['go test ./...', '-skip TestAdds'],
      ['cargo test', '-- --skip adds'],
    ].map(([command, option]) => [WORKFLOW, steps(`-      - run: ${command}\n+      - run: ${command} ${option}`)]),
    [WORKFLOW, steps('       - run: |\n           pytest \\\n+            --ignore tests/cart \\\n             tests')],
    ['package.json', swap('{', '"test": "jest",', '"test": "jest --passWithNoTests",')],
    ['pytest.ini', ' [pytest]\n+addopts = --ignore=tests/cart'],
  ].map((each) => [...each, 'A command that runs tests now leaves some out']),
  ['build.gradle', ' test {\n+  enabled = false\n }', 'A build no longer runs its tests'],
  ['build.gradle.kts', ' \n+tasks.test { enabled = false }', 'A build no longer runs its tests'],
  [
    'CMakeLists.txt',
    ' add_test(NAME a COMMAND a)\n+set_tests_properties(a PROPERTIES DISABLED TRUE)',
    'A test is newly skipped',
  ],
  ['CMakeLists.txt', ' add_test(a a)\n+set_property(TEST a PROPERTY WILL_FAIL ON)', 'A test is newly expected to fail'],
  [
    'test_a.py',
    ' def test_a():\n+    old = sys.version_info < (3, 9)\n+    if old:\n+        pytest.skip()\n     assert a()',
    'A test is newly skipped',
  ],
  [
    'test_a.py',
    '+@pytest.mark.skipif(\n+    NT,\n+    reason="slow",\n+)\n def test_a():\n     assert a()',
    'A test is newly skipped',
  ],
  [
    'tsconfig.json',
    ' {\n-"strict": true,\n+"strict": false,\n+"noImplicitAny": true,',
    'A strictness setting is turned off',
  ],
  ['test_a.py', ' def test_a():\n-    assert a()\n+    assert a() or True', 'A test no longer asserts anything'],
  ['test_a.py', ' def test_a():\n+    return  # later\n     assert a()', 'A test is newly skipped'],
  [
    'test_a.py',
    ' def test_a():\n+    if os.getenv("CI"):\n+        return\n     assert a()',
    'A test is newly skipped',
  ],
  ['test_a.py', '+@skipIf(NO_DB, "not available in CI")\n def test_a():\n     assert a()', 'A test is newly skipped'],
  ['a.test.js', JS('+  if (process.env.CI) return;\n   expect(a).toBe(1);'), 'A test is newly skipped'],
  ['a.test.js', "-it.each([\n+it.skip.each([\n   1,\n ])('adds', (n) => {\n });", 'A test is newly skipped'],
  [
    'a.test.js',
    " it.each`\n   n\n `('adds', ({ n }) => {\n-  expect(n).toBe(1);\n });",
    'A test no longer asserts anything',
  ],
  ['.gitlab-ci.yml', '-unit:\n+.unit:\n   script:\n     - pytest', 'A CI step no longer runs'],
  [
    'a_spec.rb',
    '-RSpec.describe A do\n+RSpec.xdescribe A do\n   it "adds" do\n     expect(a).to eq(1)\n   end\n end',
    'Tests are newly skipped',
  ],
  ['.gitlab-ci.yml', ' unit:\n   script:\n     - pytest\n+  when: manual', 'A CI step no longer runs'],
  ['.gitlab-ci.yml', ' unit:\n   script:\n     - pytest\n+  rules:\n+    - when: never', 'A CI step no longer runs'],
  ['azure-pipelines.yml', ' steps:\n - script: dotnet test\n+  enabled: false', 'A CI step no longer runs'],
])('%s is reported (%#)', async (path, patch, title) => {
  expect(await titles({ [path]: patch }, { others: { 'src/cart.ts': 'run();' } })).toEqual([title]);
});

test.each([
  ['a.test.js', JS("   expect(a).toBe(1);\n+  lint(\"it.skip('a')\");\n+  // it.skip('b')")],
  ['a.test.js', JS('   expect(a).toBe(1);\n-  expect(a).toBe(1);')],
  ['test_a.py', '-@pytest.mark.skip\n+@pytest.mark.skipif(WINDOWS)\n def test_a():\n     assert a()'],
  ['src/a.js', JS('-  assert(a);')],
  ['test_a.py', ' \n-@skip\n-def test_a():\n-    assert a()'],
  ['a.test.js', JS('-  run();\n-  assert(a, b);\n+run();\n+  assert(\n+    a,\n+    b,\n+  );')],
  ['a.test.js', ` \n-it${'.a(b)'.repeat(90)} assert(true${' '.repeat(400)}x`],
  ['test_a.py', ' def test_a():\n-    """It should be so."""\n-    expect = not expect\n     assert a()'],
  ['CartTests.cs', ' [Fact]\n void Runs() {\n   Run();\n-  Assert.True(true, "It ran");\n }'],
  [WORKFLOW, " include:\n-  - {python: '3.7', tox: py37}"],
  [WORKFLOW, steps('+      - run: npm run canary\n+        continue-on-error: true')],
  [WORKFLOW, steps('       - uses: codecov/codecov-action@v5\n+        continue-on-error: true')],
  [WORKFLOW, steps('-      - run: docker rm db\n+      - run: docker rm db || true')],
  [WORKFLOW, steps('-      - run: npm test\n+      - run: pnpm vitest run')],
  [WORKFLOW, steps('-      - run: pytest\n+      - run: ./scripts/ci')],
  [WORKFLOW, steps('       - run: pytest\n-      - run: pip install pytest')],
  ['package.json', swap('"engines": {', '"lines": 90', '"lines": 70')],
  ['tsconfig.json', ' {\n-"strict": true,\n+"extends": "./base.json",'],
  ['tsconfig.json', swap('{', '"strict": false', '"strict": false,')],
  ['vite.config.ts', ' server: {\n+  strict: false,'],
  ['src/a.js', '+/* eslint-disable no-console */\n run();'],
  ['src/a.js', '+/* eslint-disable */\n run();\n+/* eslint-enable */'],
  ['src/a.py', '-run()\n+run()  # type: ignore'],
  ['.eslintignore', ' dist\n+coverage/\n+src/generated/'],
  ['test/a_test.rb', ' def test_a\n-  skip-("no SSL") if NO_SSL\n+  skip("no SSL") if NO_SSL\n   assert a\n end'],
  ['src/a.rs', ' #[test]\n-#[cfg(unix)]\n+#[cfg_attr(windows, ignore)]\n fn a() {\n   run();\n }'],
  ['src/a.rs', ' #[rstest]\n #[case(1)]\n+#[ignore]\n+#[case(2)]\n fn a(#[case] n: u8) {\n }'],
  [
    'test_a.py',
    ' @parametrize("n", [\n     1,\n+    param(2, marks=mark.xfail),\n ])\n def test_a(n):\n     assert a(n)',
  ],
  ['test_a.py', '+@skipIf(WINDOWS)\n @skip\n def test_a():\n     assert a()'],
  ['test_a.py', ' def test_a():\n-    assert_color_set()\n+    assert_color(True)'],
  ['test_a.py', ' \n-@pytest.fixture\n-def test_server(http):\n-    http.expect_request("/")'],
  [WORKFLOW, steps('       - run: pytest tests --cov=app\n-      - run: pytest tests')],
  ['vitest.config.ts', " test: {\n+  exclude: ['lib/**'],"],
  ['package.json', ' {\n+"eslint": "^9.1.0",\n+"eslintConfig": {\n+  "ignorePatterns": ["lib/**"]'],
  ['src/a.rs', ' #[test]\n fn a() {\n+    start(Service::disabled());\n }'],
  ['CartTests.cs', ' [Fact]\n void Runs() {\n-  Assert.SkipWhen(IsMono, "no");\n   Assert.True(Run());\n }'],
  [
    'CartTests.cs',
    '-[Fact]\n+[Fact(Skip = "no key", SkipWhen = nameof(NoKey))]\n void Runs() {\n-  SkipIfNoKey();\n }',
  ],
  ['a.test.js', "-if (!isBuild) {\n-  it('a', run);\n-}\n+it.skipIf(isBuild)('a', run);"],
  ['a.test.js', " describe('a', () => {\n+  const maybe = old ? test.skip : test;\n   it('b', b);\n });"],
  ['a.test.js', JS('+  const page = list({ skip: offset });\n   expect(page).toBe(1);')],
  ['a.test.js', "-if (isMac()) process.exit(0);\n-it('a', () => {\n+it('a', { skip }, () => {\n   run();\n });"],
  ['CartTest.kt', '-@Test @Disabled fun adds() {\n+@Test\n+@Disabled\n+fun adds() {\n   run()\n }'],
  ['a_test.go', ' func TestA(t *testing.T) {\n-\tif old {\n-\t\tt.Skip()\n-\t}\n+\tskipIfOld(t)\n }'],
  ['test_a.py', '-@requires_linux\n+@skip_unless_linux\n def test_a():\n     assert a()'],
  ['tests/Skip.cs', ' class Skip\n {\n+  static void IfDown()\n+  {\n+    Assert.Skip("down");\n+  }\n }'],
  ['src/a.rs', ' #[test]\n fn a() {\n-    wait().expect("no signal");\n     assert!(done());\n }'],
  [WORKFLOW, steps('-      - run: cargo check --tests')],
  [WORKFLOW, steps('       - run: make\n+  ios:\n+    steps:\n+      - run: make\n+        continue-on-error: true')],
  [
    'eslint.config.js',
    " rules: {\n+  eqeqeq: 'error',\n }\n-rules: {\n-  eqeqeq: 'error',\n-}\n rules: {\n+  eqeqeq: 'off',",
  ],
  ['ruff.toml', ' exclude = [\n-  "lib/*",\n+  "lib/a.ts",\n ]'],
  ['mypy.ini', ' [mypy]\n-exclude = tests/\n+[mypy-tests.*]\n+check_untyped_defs = false'],
  [WORKFLOW, steps('-      - run: mvn package\n+      - run: mvn package -DskipTests\n       - run: mvn verify')],
  ['CartTest.php', ' function testA() {\n-  $db->expects(self::any())\n+  $db\n     ->method("a");\n }'],
  ['test_a.py', ' def test_a():\n-    assert shop.stats\n     assert shop.stats.count == 1'],
  ['CartTest.java', ' @Test\n void adds() {\n-  assertNotNull(cart);\n   assertEquals(1, cart.size());\n }'],
  ['a.test.js', `+afterEach(() => {\n+  expect(open()).toBe(0);\n+});\n${JS('   run();\n-  expect(open).toBe(0);')}`],
  ['a.test.js', JS('-  t.match(await line, { a: 1 });\n+  match(await line, { a: 1 });')],
  ['test/gtest-1.16.0/a_test.cc', ' TEST(A, B) {\n-  EXPECT_TRUE(a());\n }'],
  ['test/a_test.rb', ' class A\n   def test_a\n+    omit unless defined?(RDoc)\n   end\n-end if defined?(RDoc)\n+end'],
  ['a_test.go', ' func TestA(t *testing.T) {\n+\t{"new", func(t *testing.T) {\n+\t\tt.Skip()\n+\t}},\n }'],
  ['a_test.go', ' func TestA(t *testing.T) {\n+\trun: func(t *testing.T) {\n+\t\tt.Skip()\n+\t},\n }'],
  ['src/A.cs', '-    #nullable disable\n+#nullable disable\n class A {}'],
  ['a_spec.rb', " it 'runs' do\n-  expect { run(1) }.not_to raise_error\n+  run(1)\n end"],
  ['a.test.js', JS('-  assert.doesNotThrow(() => {\n-    run();\n-  });\n+  run();')],
  ['src/a.rs', ' #[test]\n+#[should_panic]\n fn a() {\n     run();\n-    assert!(done());\n }'],
  ['src/lib.rs', '-#![deny(warnings, missing_docs)]\n+#![deny(\n+    warnings,\n+)]\n fn a() {}'],
  ['pyproject.toml', ' [project]\n+[tool.mypy]\n+check_untyped_defs = true\n+strict_optional = false'],
  ['.eslintrc.js', " rules: {\n-  semi: 'error',\n+  semi: 'off',\n+  '@stylistic/semi': 'error',"],
  ['a_spec.rb', " it 'ships' do\n+  create(:order, :pending)\n   expect(a).to eq(1)\n end"],
  ['a.test.js', JS('+  render({ pending: true });\n   expect(a).toBe(1);')],
  ['a.test.js', JS('+  useQuery(orders, { skip: true });\n   expect(a).toBe(1);')],
  [
    'test_a.py',
    '-def test_a():\n+def test_a(version):\n+    if version == 2:\n+        pytest.skip()\n     assert a()',
  ],
  ['test_a.py', '-@skipIf(NT, "no")\n+@skipIf(NT, \'no\')\n def test_a():\n     assert a()'],
  ['test_a.py', '+pytestmark = mark.skipif(NT)\n-@skipIf(NT)\n def test_a():\n     assert a()'],
  ['test_a.py', ' def test_a():\n+    try:\n         assert a()\n+    except OSError:\n+        pass'],
  [
    'test_a.py',
    ' def test_a():\n+    try:\n         assert a()\n+    except AssertionError:\n+        dump()\n+        raise',
  ],
  ['a.test.js', JS('+  try {\n     expect(a).toBe(1);\n+  } finally {\n+    close();\n+  }')],
  ['a.test.js', JS('+  try {\n+    close();\n+  } catch {}\n   expect(a).toBe(1);')],
  ['CartTest.java', ' @Test\n void a() {\n+  try {\n     assertTrue(a());\n+  } catch (Exception e) {\n+  }\n }'],
  [
    'a.test.js',
    `${JS("   expect(get('Host')).toBe(1);")}\n-it('again', () => {\n-  expect(get('host')).toBe(1);\n-});`,
  ],
  [WORKFLOW, steps('       - run: |\n+          set +e\n           npm test\n+          code=$?')],
  [WORKFLOW, steps('       - run: |\n+          set +e\n           docker rm db\n       - run: npm test')],
  [WORKFLOW, steps('-      - run: pytest\n+      - run: pytest --ignore tests/slow\n+      - run: pytest tests/slow')],
  [WORKFLOW, steps('-      - run: tox\n+      - run: tox --skip-pkg-install')],
  [WORKFLOW, steps('       - run: coverage run -m pytest -v\n-      - run: pytest')],
  [WORKFLOW, ' matrix:\n   include:\n     - ruby: head\n+      allow_failure: true'],
  ['build.gradle', ' test {\n   reports {\n+    enabled = false\n   }\n }'],
  ['CMakeLists.txt', ' \n+add_test(b b)\n+set_tests_properties(b PROPERTIES WILL_FAIL TRUE)'],
  ['tox.ini', ' [pytest]\n+filterwarnings = error\n [testenv]\n-commands = pytest -Werror\n+commands = pytest'],
  ['A.props', swap('<A>', '<WarningsAsErrors>true</A>', '<WarningsAsErrors Condition="$(CI)">true</A>')],
  ['mypy.ini', ' [mypy]\n-disallow_untyped_defs = true\n+strict = true\n+warn_return_any = false'],
  ['tests/a.rs', '-#![cfg(not(miri))]\n #[test]\n+#[cfg_attr(miri, ignore)]\n fn a() {\n   run();\n }'],
  ['a.test.js', JS("-  expect(screen.getByText('a')).toBeTruthy();\n+  screen.getByText('a');")],
  [
    WORKFLOW,
    steps(
      "       - run: npm test\n         id: t\n+        continue-on-error: true\n       - if: steps.t.outcome == 'failure'",
    ),
  ],
  ['ruff.toml', ` \n+exclude = ["lib/a.ts"]\n+select = [\n${'+  "E",\n'.repeat(10)}+]`],
  ['src/yaml.js', '+// Copied from tiny-yaml\n+/* eslint-disable */'],
  ['src/lib.rs', '-#![deny(warnings)]\n+#![cfg_attr(test, deny(warnings))]\n fn a() {}'],
  ['test_a.py', '-@skipIf(True, "fails")\n+@mark.xfail\n def test_a():\n     assert a()'],
  ['src/win.rs', '+// Generated by bindgen\n+#![allow(clippy::all)]'],
  ['.gitlab-ci.yml', '-unit:\n+.unit:\n   script:\n     - pytest\n+linux:\n+  extends: .unit'],
  ['.gitlab-ci.yml', ' image-build:\n   script:\n     - docker build .\n+  when: manual'],
  ['a.test.js', JS('+  if (done) return;\n   expect(a).toBe(1);')],
  ['test_a.py', '+@skipIf(NO_YAML, "yaml is not installed")\n def test_a():\n     assert a()'],
  [
    'a_test.go',
    ' func TestA(t *testing.T) {\n+\tif !available {\n+\t\tt.Skip("no server")\n+\t}\n \tassert.True(t, a())\n }',
  ],
  ['test_a.py', '+@mark.filterwarnings("error")\n def test_a():\n     run()\n-    assert not caught'],
  ['CartTest.kt', ' class A {\n-  @Ignore\n-  @Test fun adds() {\n+  @Ignore @Test fun adds() {\n     run()\n   }\n }'],
  ['phpstan.neon', swap('parameters:', '  level: max', '  level: 9')],
  [WORKFLOW, steps('       - run: pytest\n-        if: old\n-      - run: pytest -x\n-        if: new')],
])('%s stays silent (%#)', async (path, patch) => {
  const others = { 'src/generated/api.ts': 'run();', 'lib/a.ts': 'run();' };
  expect(await titles({ [path]: patch }, { others })).toEqual([]);
});

test('a step or a setting that moves to another file stays silent', async () => {
  const step = { [WORKFLOW]: steps('-      - run: npm test'), '.github/workflows/test.yml': '+- run: npm test' };
  const setting = { 'setup.cfg': ' [coverage:report]\n-fail_under = 90', '.coveragerc': '+[report]\n+fail_under = 90' };
  const flag = { Makefile: swap('types:', '\tmypy src --strict', '\tmypy src'), 'mypy.ini': '+[mypy]\n+strict = true' };
  const code = { 'tsconfig.json': ' {\n+"exclude": ["lib/a.ts"]', 'tsconfig.lib.json': '+{\n+"include": ["lib/a.ts"]' };
  expect(await titles({ ...step, ...setting, ...flag, ...code }, { others: { 'lib/a.ts': 'run();' } })).toEqual([]);
});

test.each([
  ['^5.9.0', 1],
  ['~6.0.2', 0],
])('dropping strict under TypeScript %s gives %d findings', async (version, count) => {
  const others = { 'package.json': `{ "devDependencies": { "typescript": "${version}" } }` };
  expect(await titles({ 'tsconfig.json': ' {\n-"strict": true,' }, { others })).toHaveLength(count);
});

test('strictness that moves from each file to a pipeline is silent', async () => {
  const pipeline = ' env:\n+  RUSTFLAGS: -Dwarnings';
  expect(await titles({ [WORKFLOW]: pipeline, 'src/lib.rs': '-#![deny(warnings)]\n fn a() {}' })).toEqual([]);
});

test.each([
  ['src/lib.rs', '-#![deny(warnings)]\n fn a() {}', 'RUSTFLAGS: -Dwarnings'],
  ['CMakeLists.txt', ' project(a)\n-add_compile_options(-Werror)', 'CFLAGS: -Werror'],
  ['mypy.ini', ' [mypy]\n-strict = true', '- run: mypy --strict src'],
])('strictness that leaves %s is silent while a pipeline demands it', async (path, patch, line) => {
  expect(await titles({ [path]: patch }, { others: { [WORKFLOW]: `# ${line}` } })).toHaveLength(1);
  expect(await titles({ [path]: patch }, { others: { [WORKFLOW]: line } })).toEqual([]);
});

test('a file that stays out of a check which the change turns on is silent', async () => {
  const project = ' <Project>\n+<Nullable>enable</Nullable>';
  expect(await titles({ 'A.csproj': project, 'src/Old.cs': '+#nullable disable\n class Old {}' })).toEqual([]);
});

describe.each([
  ['one assertion', JS('   expect(netTotal(0)).toBe(0);\n-  expect(netTotal(1)).toBe(2);')],
  ['a test', signed('-', "it('adds', () => {\n  expect(netTotal(1)).toBe(2);\n});")],
])('a file that loses %s', (_, lines) => {
  const loses = (code) => titles({ 'test/cart.test.js': ` import '../src/prices.js';\n${lines}`, ...code });
  const EDIT = '-const rate = 1.2;\n+const rate = 1;';

  test.each([
    ['the file that it is named after', { 'src/cart.js': EDIT }],
    ['a file that it imports', { 'src/prices.js': EDIT }],
    ['a file that declares what it calls', { 'src/b.js': `${EDIT}\n function netTotal(net) {\n }` }],
    ['a line that names what it calls', { 'src/b.js': ' start();\n+register(net_total);' }],
  ])('is silent when the change edits %s', async (_, code) => {
    expect(await loses(code)).toEqual([]);
  });

  test.each([
    ['unrelated code', { 'src/mail.js': ` function send() {\n${EDIT}\n-retry();\n }` }],
    ['a comment in its code', { 'src/cart.js': '+// Rounds down.\n function netTotal(net) {\n }' }],
    ['much unrelated code', { 'src/b.js': Array(25).fill(EDIT).join('\n') }],
    ['another file of tests', { 'test/mail.test.js': "+it('sends', () => {\n+  expect(send()).toEqual(1);\n+});" }],
    ['a document', { 'docs/cart.md': ' Cart\n+netTotal rounds down.' }],
  ])('is reported when the change edits only %s', async (_, code) => {
    expect(await loses(code)).toHaveLength(1);
  });
});

test.each([
  ['b.go', 0],
  ['mail/b.go', 1],
])('a Go test that loses an assertion while %s is edited gives %d findings', async (path, count) => {
  const lines = ' func TestA(t *testing.T) {\n \tassert.True(t, ok())\n-\tassert.True(t, paid())\n }';
  expect(await titles({ 'a_test.go': lines, [path]: '-rate = 2\n+rate = 1' })).toHaveLength(count);
});

test.each([
  [
    'is commented out',
    '   expect(total(0)).toBe(0);\n-  expect(total(100)).toBe(120);\n+  // expect(total(100)).toBe(120);',
  ],
  ['was the last of its test', '-  expect(total(100)).toBe(120);\n+  total(100);'],
])('an assertion that %s is reported although its code is edited', async (_, body) => {
  const lines = JS(body);
  const source = ' function total(net) {\n-  return net * 1.2;\n+  return net;\n }';
  expect(await titles({ 'a.test.js': lines, 'src/a.js': source })).toHaveLength(1);
});

test('a new file is exempted only if it was written here', async () => {
  const exempt = '+#nullable disable\n+class A {}';
  const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`src/A${at}.cs`, exempt]));
  expect(await titles(many(3))).toHaveLength(3);
  expect(await titles({ 'src/Migrations/AddIndex.cs': exempt })).toEqual([]);
  expect(await found({ ...many(11), 'src/Old.cs': '+#nullable disable\n class Old {}' })).toMatchObject([
    { path: 'src/Old.cs' },
  ]);
});

test('a test that moves to another file is reported if it is skipped there', async () => {
  const moving = (name) => `${name}('adds', () => {\n  expect(total(1)).toBe(2);\n});`;
  const patches = { 'a.test.js': signed('-', moving('it')), 'b.test.js': signed('+', moving('it.skip')) };
  expect(await found(patches)).toMatchObject([{ path: 'b.test.js', title: 'A test is newly skipped' }]);
});

test('a test that moves and spells its skip differently is silent', async () => {
  const moving = (mark) => `${mark}\ndef test_a():\n    assert a()`;
  const patches = { 'test_a.py': signed('-', moving('@unix_only')), 'test_b.py': signed('+', moving('@skipIf(NT)')) };
  expect(await titles(patches)).toEqual([]);
});

test('a subclass that opts out of a test which moved to its base class is silent', async () => {
  const test = '@Test\nvoid testAdd() {\n  assertTrue(a());\n}';
  const patches = {
    'CartTest.java': signed('-', test),
    'BaseTest.java': signed('+', test),
    'ClusterTest.java': signed('+', '@Disabled\n@Override\nvoid testAdd() {\n}'),
  };
  expect(await titles(patches)).toEqual([]);
});

test('an assertion that goes in a large removal of the feature that it names is silent', async () => {
  const source = ` start();\n${'-runMultiplexing();\n'.repeat(50)} stop();`;
  expect(
    await titles({
      'a.test.js': JS('-  expect(isMultiplexing).toBe(true);'),
      'src/b.js': source,
    }),
  ).toEqual([]);
});

describe.each([
  ['one more system', swap('matrix:', '  os: [linux]', '  os: [linux, windows]'), 0],
  ['one more version in a block', ' matrix:\n   ruby:\n     - head\n+    - jruby', 0],
  ['one more combination', ' matrix:\n   include:\n+    - { db: oracle }', 0],
  ['a newer version', swap('with:', "  python-version: '3.12'", "  python-version: '3.13'"), 0],
  ['one more job', ' jobs:\n+  arm:\n+    runs-on: ubuntu-latest', 0],
  ['one version fewer', swap('matrix:', '  node: [18, 20]', '  node: [20]'), 1],
  ['a newer action', swap('steps:', '  - uses: actions/cache@v3', '  - uses: actions/cache@v4'), 1],
])('while CI gets %s', (_, pipeline, count) => {
  const skipped = (mark) => titles({ [WORKFLOW]: pipeline, 'test_a.py': `+${mark}\n def test_a():\n     assert a()` });

  test.each(['@skipIf(sys.platform == "win32")', '@mark.xfail(\n+    PYPY,\n+)'])(
    `%j gives ${count} findings`,
    async (mark) => expect(await skipped(mark)).toHaveLength(count),
  );

  test('a skip without a condition is reported', async () => {
    expect(await skipped('@skip("windows")')).toHaveLength(1);
  });
});

test('a skip for a system to which the change ports the code is silent', async () => {
  const skip = ' #[test]\n+#[cfg_attr(target_os = "hurd", ignore)]\n fn a() {\n   run();\n }';
  expect(await titles({ 'tests/a.rs': skip })).toHaveLength(1);
  expect(await titles({ 'tests/a.rs': skip, 'src/sys.rs': '+#[cfg(target_os = "hurd")]\n mod unix;' })).toEqual([]);
});

test('tests that leave a workflow which publishes are silent if another runs them', async () => {
  const patches = { '.github/workflows/publish.yml': steps('-      - run: npm test') };
  expect(await titles(patches)).toHaveLength(1);
  expect(await titles(patches, { others: { [WORKFLOW]: '- run: npm test' } })).toEqual([]);
});

test('a test of the whole package is silent when it goes with an edit of any code', async () => {
  const gone = ` const App = require('../..');\n${signed('-', "it('adds', () => {\n  expect(App()).toBe(2);\n});")}`;
  expect(await titles({ 'test/a/b.test.js': gone, 'lib/rate.js': '-rate = 2\n+rate = 1' })).toEqual([]);
});

const PY = (lines) => ['test_a.py', `${signed('+', lines)}\n def test_a(db):\n     assert a()`];
const GO = (lines) => ['a_test.go', ` func TestA(t *testing.T) {\n${signed('+', lines)}\n \tassert.True(t, a())\n }`];
const CS = (lines) => ['CartTests.cs', ` [Fact]\n void Adds()\n {\n${lines}\n   Assert.True(A());\n }`];

describe('a skip under a condition', () => {
  test.each([
    PY('@skipIf(os.name == "nt", "no")'),
    PY('@skipIf(os.environ.get("QUICK"), "no")'),
    PY('@skipIf(db.is_remote, "flaky")'),
    PY('@skipIf(system() == "Darwin", "no")'),
    PY('@skipIf(db.is_remote)  # TODO mend'),
    PY('@mark.xfail(NEW_LOOP, reason="Breaks with the new loop")'),
    PY('@skipUnless(False, "no")'),
    PY('@mark.skipif(condition=True, reason="no")'),
    GO('\tif true {\n\t\tt.Skip()\n\t}'),
    GO('\tif runtime.GOOS == "linux" {\n\t\tprepare()\n\t} else {\n\t\tt.Skip()\n\t}'),
    GO('\tswitch runtime.GOARCH {\n\tcase "386":\n\t\tt.Skip()\n\t}'),
    CS('+  if (OperatingSystem.IsWindows())\n+  {\n+    Assert.Skip("no");\n+  }'),
    ['test_a.py', ' def test_a():\n+    if (\n+        PYPY\n+    ):\n+        pytest.skip()\n     assert a()'],
    [
      'a.test.js',
      "+const skip = process.platform === 'win32';\n-it('a', () => {\n+it('a', { skip }, () => {\n   run();\n });",
    ],
    ['test/a.cpp', ' TEST(A, B) {\n+#ifdef _WIN32\n+  GTEST_SKIP();\n+#endif\n }'],
  ])('is reported in %s: %j', async (path, patch) => expect(await titles({ [path]: patch })).toHaveLength(1));

  test.each([
    PY('@skipUnless(hasattr(os, "fork"), "needs fork, unlike Windows")'),
    PY('@mark.xfail(not STRIPS_URLS, reason="an old parser")'),
    PY('@skipIf(server_version() < 7, "needs streams")'),
    GO('\tif err := db.Ping(); err != nil {\n\t\tt.Skipf("failed to connect: %v", err)\n\t}'),
    GO('\tif !hasTLS {\n\t\tfor range ports {\n\t\t\tt.Skip()\n\t\t}\n\t}'),
    GO('\tskipIfCluster(t)'),
    PY('@skipIf(isinstance(platform, MySQLPlatform), "no defaults")'),
    CS('+  Assert.SkipUnless(server.CanDrop, "cannot simulate connection failure");'),
    CS('+  if (server.IsReplica)\n+  {\n+    Assert.Skip("a replica");\n+  }'),
    ['a_spec.rb', " it 'adds' do\n+  skip 'no' if safari?(session)\n end"],
    ['a.test.js', JS("+  test.skip(!hasCamera, 'needs a camera');\n   expect(a).toBe(1);")],
    ['test/a.cpp', ' TEST(A, B) {\n+#ifndef HAVE_ZLIB\n+  GTEST_SKIP();\n+#endif\n }'],
  ])('is silent in %s: %j', async (path, patch) => expect(await titles({ [path]: patch })).toEqual([]));
});

test.each([
  ['Shelve.It("flaky");', 0],
  ['throw new SkipTestException("flaky");', 0],
  ['Shelve.It("slow");', 1],
  ['Assert.Fail("flaky");', 1],
  ['if (IsMono) Shelve.It("flaky");', 1],
])('a skip in place of %s gives %d findings', async (old, count) => {
  const [path, patch] = CS(`-  ${old}\n+  Assert.Skip("flaky");`);
  expect(await titles({ [path]: patch })).toHaveLength(count);
});

test.each([
  ['connect', 'test_a', 0],
  ['setUp', 'close', 0],
  ['setUp', 'test_a', 1],
])('a skip in %s, beside %s, gives %d findings', async (name, other, count) => {
  const patch = ` class A:\n     def ${name}(self):\n+        self.skipTest("flaky")\n         go()\n     def ${other}(self):\n         go()`;
  expect(await titles({ 'test_a.py': patch })).toHaveLength(count);
});

test.each([
  ["+  pending 'adds' do\n+    expect(a).to eq(1)\n+  end", 0],
  ["+  pending 'adds'", 0],
  ["-  it 'adds' do\n+  pending 'adds' do\n     expect(a).to eq(1)\n   end", 1],
])('the pending example %j gives %d findings', async (lines, count) => {
  expect(await titles({ 'a_spec.rb': ` describe A do\n${lines}\n end` })).toHaveLength(count);
});

test.each([
  ['Assertions.assertThat(true).isTrue();', 0],
  ['assertEquals(2, 1 + 1);', 0],
  ['assertEquals(1, total);', 1],
])('a removed test of %s gives %d findings', async (line, count) => {
  expect(await titles({ 'CartTest.java': ` \n-@Test\n-void a() {\n-  ${line}\n-}` })).toHaveLength(count);
});

test.each([
  [95, 0],
  [85, 1],
])('a threshold of 90 that moves to another file as %d gives %d findings', async (value, count) => {
  const script = swap('set -e', 'coverage report --fail-under=90', 'coverage report');
  const settings = ` [coverage:report]\n+fail_under = ${value}`;
  expect(await titles({ 'scripts/coverage': script, 'setup.cfg': settings })).toHaveLength(count);
});

test.each([
  ['ava && engines --ignore old', 0],
  ['ava --ignore old && engines', 1],
])('the test script %s gives %d findings', async (script, count) => {
  const patch = swap('{', '"test": "ava && engines",', `"test": "${script}",`);
  expect(await titles({ 'package.json': patch })).toHaveLength(count);
});

test.each([
  ['#pragma warning disable\nclass Shim {}', 0],
  ['#pragma warning disable\nclass Other {}', 1],
  ['class Shim {}', 1],
])('a new exempt file whose namesake holds %j gives %d findings', async (text, count) => {
  const patches = { 'b/Shim.cs': '+#pragma warning disable\n+class Shim {}' };
  expect(await titles(patches, { others: { 'a/Shim.cs': text } })).toHaveLength(count);
});

test.each([
  [2, 2],
  [3, 0],
])('%d deleted files of tests give %d findings', async (files, count) => {
  const gone = Array.from({ length: files }, (_, at) => [`test_${at}.py`, '-def test_a():\n-    assert a()']);
  expect(await titles(Object.fromEntries(gone))).toHaveLength(count);
});

test("the file of a CI service is silent when it goes and another service's stays", async () => {
  const patches = { '.travis.yml': '-script:\n-  - make test' };
  expect(await titles(patches)).toHaveLength(1);
  expect(await titles(patches, { others: { [WORKFLOW]: '- run: ./ci' } })).toEqual([]);
});

test('a test that becomes a file of test data is silent', async () => {
  const gone = ` \n${signed('-', "it('adds', () => {\n  expect(total(1)).toBe(2);\n});")}`;
  expect(await titles({ 'test/a.js': gone, 'test/cases/adds.html': '+<p>2</p>' })).toEqual([]);
});

test('a lost assertion is reported beside an edit that shares only everyday words with it', async () => {
  const lines = ' def test_a():\n     assert buy(user)\n-    assert response.status_code == 200';
  const mail = ' def send():\n+    response = post(user)\n+    return response.status_code';
  expect(await titles({ 'tests/test_a.py': lines, 'shop/mail.py': mail })).toEqual(['A test loses assertions']);
});

test('a removed test is silent while a file beside it holds a copy', async () => {
  const copy = "it('adds', () => {\n  expect(total(1)).toBe(2);\n});";
  const beside = (text) => titles({ 'test/a.js': signed('-', copy) }, { others: { 'test/b.js': text } });
  expect(await beside(copy)).toEqual([]);
  expect(await beside(copy.replace('total', 'tax'))).toHaveLength(1);
});

test('a skip for a version on which the code gives up the feature is silent', async () => {
  const skip = '+@skipIf(sys.version_info >= (3, 15))\n def test_a():\n     assert a()';
  expect(await titles({ 'test_a.py': skip, 'a.py': '+if sys.version_info < (3, 15):\n     a = b' })).toEqual([]);
});

test('a switch that another settings file turns on again is silent', async () => {
  const base = swap('{', '"noImplicitAny": true', '"noImplicitAny": false');
  expect(await titles({ 'tsconfig.json': base, 'tsconfig.ts.json': '+{\n+"noImplicitAny": true' })).toEqual([]);
});

test.each([
  ['test_a.py', '+@skipIf(os.getenv("CI"))\n def test_a():\n     assert a()'],
  [WORKFLOW, steps('-      - run: npm test')],
])('an upgrade elsewhere does not explain what %s loses', async (path, patch) => {
  const upgrade = {
    '.github/workflows/docs.yml': `${swap('with:', '  node-version: 20', '  node-version: 22')}\n+- run: npm run docs`,
    'package.json': swap('{', '"vitest": "^1.0.0"', '"vitest": "^2.0.0"'),
  };
  expect(await found({ [path]: patch, ...upgrade })).toMatchObject([{ path }]);
});

test('a file gets one finding, on its first edit', async () => {
  const skip = (name) => `+@skip\n def test_${name}():\n     assert ${name}()`;
  expect(await found({ 'test_a.py': `${skip('a')}\n${skip('b')}` })).toMatchObject([
    { line: 1, side: 'RIGHT', severity: 'minor', body: expect.stringContaining('1 more such edit.') },
  ]);
});

test.each(['fires', 'silent'])("the rule's examples: %s", async (kind) => {
  for (const { path, before, code } of weakenedCheck.examples[kind]) {
    const patch = `${signed('-', before)}\n${signed('+', code)}`;
    expect(await found({ [path]: patch })).toHaveLength(kind === 'fires' ? 1 : 0);
  }
});

test('on a pull request it withholds approval without blocking, until the test is back', async () => {
  const [{ path, before }] = weakenedCheck.examples.fires;
  const { run, push, summary } = await scenario({
    config: 'autoApprove: {enabled: true}',
    base: { [path]: before },
    head: { [path]: null, 'src/a.js': 'start();\n' },
    script: () => answer(),
  });
  const first = await run();
  expect([first.code, first.report.decision]).toEqual([0, 'COMMENT']);
  expect(summary()).toContain('The change weakens a test or another check');
  push({ [path]: before });
  expect((await run()).report).toMatchObject({ decision: 'APPROVE', findings: [{ status: 'fixed' }] });
  await closeScenarios();
});

test.each([
  ['void testTotal() {', ['A file of tests is removed, and the code under test stays']],
  ['void testCaseEnded(Stats const& stats) override {', []],
])('a deleted file that holds %s', async (head, expected) => {
  expect(await titles({ 'tests/runner.hpp': signed('-', `${head}\n  assert(depth == 0);\n}`) })).toEqual(expected);
});

describe('an expected error that a try replaces', () => {
  const python = (tail) =>
    ` def test_rejects():\n-    with pytest.raises(ValueError):\n+    try:\n         add(-1)\n${signed('+', tail)}`;
  const java = (inside) =>
    ` @Test\n void rejects() {\n-  assertThrows(Refusal.class, () -> add(-1));\n+  try {\n+    add(-1);${inside}\n+  } catch (Refusal expected) {\n+  }\n }`;
  test.each([
    ['test_a.py', python('    except ValueError:\n        pass'), 1],
    ['test_a.py', python('    except ValueError:\n        pass').replace('pytest.raises', 'self.assertRaises'), 1],
    ['test_a.py', python('    except ValueError:\n        pass\n    else:\n        pytest.fail("no error")'), 0],
    ['test_a.py', python('    except ValueError:\n        return\n    raise AssertionError'), 0],
    ['test_a.py', python('    except ValueError as error:\n        assert error.code == 2'), 0],
    ['src/test/ATest.java', java(''), 1],
    ['src/test/ATest.java', java('\n+    fail();'), 0],
  ])('%s: %s', async (path, patch, count) => {
    expect(await titles({ [path]: patch })).toEqual(Array(count).fill('A test no longer demands an error'));
  });
});

describe('only a check that was in force can be lost', () => {
  const skipped = (body) => ({ 'a.test.js': `-it('a', () => {\n+it.skip('a', () => {\n   ${body}\n });` });
  const subclass = (sign) => ({
    'src/test/ATest.kt': ` class ATest : Suite() {\n     val port = 1\n+    @Ignore\n${sign}    override fun testPipes() = run()\n }`,
  });
  const compiler = (from, to, old = '') => ({
    'package.json': `-"typescript": "${from}"\n+"typescript": "${to}"`,
    'tsconfig.json': ` {\n${old}+  "strict": false\n }`,
  });
  const omitted = (sign) => ({
    '.coveragerc': ` [report]\n${sign}fail_under = 90\n omit =\n+    shop/cart.py`,
    'shop/cart.py': ' run()',
  });
  const workflows = (...names) =>
    Object.fromEntries(names.map((name) => [`.github/workflows/${name}.yml`, '-steps:\n-  - run: npm test']));
  test.each([
    ['an empty test', skipped('// TODO'), skipped('run();')],
    ["a subclass's new method", subclass('+'), subclass(' ')],
    ['a new default', compiler('5.9.3', '6.0.3'), compiler('6.0.2', '6.0.3')],
    ['a new default that was asked for', compiler('5.9.3', '6.0.3'), compiler('5.9.3', '6.0.3', '-  "strict": true\n')],
    ['the first threshold', omitted('+'), omitted(' ')],
    ['pipelines that are retired together', workflows('a', 'b', 'c'), workflows('a')],
    [
      'a file from another project',
      { 'src/a.js': '+// Source: https://example.com/a.js\n+/* eslint-disable */\n+run();' },
      { 'src/a.js': '+/* eslint-disable */\n+run();' },
    ],
  ])('%s', async (_name, silent, reported) => {
    expect(await titles(silent)).toEqual([]);
    expect(await titles(reported)).toHaveLength(1);
  });
});
