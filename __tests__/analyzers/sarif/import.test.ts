import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { importSarif } from '../../../src/analyzers/sarif/import.js';
import { UserError } from '../../../src/core/errors.js';
import { addedFile, makeConfig, makeFile } from '../../support/builders.js';
import { fakeTokens } from '../../support/credentials.js';

const newFile = (path) => addedFile(path, 'line\n'.repeat(9));
const fixture = (tool) => readFileSync(new URL(`fixtures/${tool}.sarif`, import.meta.url));

function checkout(...paths) {
  const root = mkdtempSync(join(process.env.TEST_FOLDER, 'checkout-'));
  for (const path of paths) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), '');
  }
  return root;
}

function importBytes(bytes, { files = [newFile('src/a.js')], settings = {}, root = checkout() } = {}) {
  return importSarif([{ name: 'lint.sarif', bytes }], { files, config: makeConfig(settings), root });
}

const at = (artifactLocation, region = { startLine: 2 }) => ({
  locations: [{ physicalLocation: { artifactLocation, region } }],
});

function importResults(results, { run = {}, ...options } = {}) {
  const full = results.map((result) => ({
    ruleId: 'R1',
    message: { text: 'Bad.' },
    ...at({ uri: 'src/a.js' }),
    ...result,
  }));
  const log = { version: '2.1.0', runs: [{ tool: { driver: { name: 'Lint' } }, results: full, ...run }] };
  return importBytes(Buffer.from(JSON.stringify(log)), options).findings;
}

describe('files that real tools wrote', () => {
  const files = ['src/cart.js', 'src/tasks.py', 'my app/café [id].js', 'my app/café.py'].map(newFile);
  test.each([
    [
      'eslint',
      [
        'my app/café [id].js:1 eslint/no-undef minor',
        'src/cart.js:2 eslint/no-unused-vars minor',
        'src/cart.js:5 eslint/eqeqeq minor',
        'src/cart.js:5 eslint/no-undef minor',
      ],
    ],
    ['ruff', ['my app/café.py:1 ruff/F401 minor', 'src/tasks.py:1 ruff/F401 minor']],
    [
      'bandit',
      [
        'my app/café.py:2 bandit/B101 info',
        'src/tasks.py:2 bandit/B404 info',
        'src/tasks.py:6 bandit/B602 minor',
        'src/tasks.py:7 bandit/B307 minor',
      ],
    ],
    ['semgrep', ['src/tasks.py:6 semgrep/shell-true minor']],
  ])('%s', (tool, expected) => {
    const { findings, tools } = importBytes(fixture(tool), { files });
    expect(findings.map(({ path, line, rule, severity }) => `${path}:${line} ${rule} ${severity}`)).toEqual(expected);
    expect(tools).toEqual([tool]);
  });

  test('the text is the message, then what the tool says of the rule', () => {
    expect(importBytes(fixture('eslint'), { files }).findings[1]).toMatchObject({
      source: 'sarif',
      title: "'unused' is assigned a value but never used.",
      body: 'Disallow unused variables\n\nReported by ESLint. See `https://eslint.org/docs/latest/rules/no-unused-vars`.',
    });
    expect(importBytes(fixture('ruff'), { files }).findings[0].body).toMatch(/^Reported by ruff\./);
  });

  test("a tool's own failure is passed on", () => {
    expect(importBytes(fixture('eslint'), { files }).notes).toEqual([
      'lint.sarif says that eslint met errors, so its results may be incomplete.',
    ]);
  });

  test.each([
    ['UTF-8 with a mark', 'utf8'],
    ["PowerShell's UTF-16", 'utf16le'],
  ])('%s reads the same', (_, encoding) => {
    const saved = Buffer.from(`\ufeff${fixture('bandit').toString().replaceAll('\n', '\r\n')}`, encoding);
    expect(importBytes(saved, { files })).toEqual(importBytes(fixture('bandit'), { files }));
  });
});

describe('paths', () => {
  const pathsOf = (uris, options) =>
    importResults(
      uris.map((uri) => at({ uri })),
      options,
    ).map(({ path }) => path);

  test.each([
    './src/a.js',
    'src\\a.js',
    'src%2Fa.js',
    '/src/a.js',
    'file:src/a.js',
    'file:/builds/shop/src/a.js',
    'file://localhost/app/src/a.js',
    'file:///github/workspace/src/a.js',
    'file:///D:/a/shop/shop/src/a.js',
    'file:///c%3A/code/src/a.js',
    'C:\\code\\src\\a.js',
  ])('%s', (uri) => expect(pathsOf([uri])).toEqual(['src/a.js']));

  test('a percent sign that is no escape, and a decomposed accent', () => {
    const files = [newFile('100%.js'), newFile('é.js')];
    expect(pathsOf(['100%.js', 'e\u0301.js'], { files })).toEqual(['100%.js', 'é.js']);
  });

  test('bases, also in a circle, and an index into the artifacts', () => {
    const originalUriBaseIds = {
      SRC: { uri: 'src/', uriBaseId: 'ROOT' },
      ROOT: { uri: 'file:///ci/' },
      LOOP: { uri: 'x/', uriBaseId: 'LOOP' },
    };
    const artifacts = [{ location: { uri: 'a.js', uriBaseId: 'SRC' } }];
    const results = [at({ index: 0 }), at({ uri: 'a.js', uriBaseId: 'LOOP' }, { startLine: 3 })];
    expect(importResults(results, { run: { originalUriBaseIds, artifacts } })).toMatchObject([{ line: 2 }]);
  });

  test('a result for another file of the same name stays there', () => {
    const files = [newFile('index.js')];
    const root = checkout('index.js', 'lib/index.js');
    expect(pathsOf(['lib/index.js', `${root}/lib/index.js`], { files, root })).toEqual([]);
    expect(pathsOf([`${root}/ignored/index.js`], { files, root })).toEqual([]);
    expect(pathsOf(['/ci/lib/index.js'], { files, root })).toEqual([]);
    expect(pathsOf(['/ci/lib/index.js', '/ci/other.js'], { files })).toEqual([]);
    expect(pathsOf(['/home/runner/work/shop/shop/lib/index.js'], { files })).toEqual([]);
    expect(pathsOf(['index.js'], { files: [newFile('lib/index.js')] })).toEqual([]);
  });

  test('a tool that ran in a subfolder', () => {
    const options = { files: [newFile('api/app/a.py')], root: checkout('api/app/a.py', 'api/b.py') };
    expect(pathsOf(['app/a.py', 'b.py'], options)).toEqual(['api/app/a.py']);
    expect(pathsOf(['app/a.py', 'elsewhere.py'], options)).toEqual([]);
  });
});

describe('results', () => {
  const edited = [makeFile('src/a.js', [' one', '-old', '+two', '+three', ' four', '+five'])];
  test.each([
    [{ startLine: 1 }, []],
    [{ startLine: 90 }, []],
    [{ startLine: 3 }, [{ line: 3, endLine: 3 }]],
    [{ startLine: 1, endLine: 2 ** 31 }, [{ line: 2, endLine: 3 }]],
    [{ startLine: 4, endLine: 5, endColumn: 1 }, []],
    [null, []],
  ])('the region %j on an edited file', (region, expected) => {
    expect(importResults([at({ uri: 'src/a.js' }, region)], { files: edited })).toMatchObject(expected);
  });

  test('a result about a whole new file sits on its first line', () => {
    expect(importResults([at({ uri: 'src/a.js' }, null)])).toMatchObject([{ line: 1 }]);
  });

  test.each([
    [{ level: 'error' }, ['minor']],
    [{ level: 'note' }, ['info']],
    [{ kind: 'review' }, ['info']],
    [{ kind: 'pass' }, []],
    [{ baselineState: 'absent' }, []],
    [{ suppressions: [{ kind: 'external', status: 'accepted' }] }, []],
    [{ suppressions: [{ kind: 'external', status: 'rejected' }] }, ['minor']],
    [{ locations: null }, []],
  ])('%j', (result, severities) => expect(importResults([result]).map(({ severity }) => severity)).toEqual(severities));

  test.each([
    [{ rules: { 'lint/R1': 'major' } }, ['major']],
    [{ rules: { R1: 'critical' } }, ['critical']],
    [{ rules: { lint: 'off' } }, []],
    [{ rules: { lint: 'major' }, overrides: [{ paths: ['src/'], rules: { R1: 'info' } }] }, ['info']],
  ])('the config %j', (settings, severities) => {
    expect(importResults([{}], { settings }).map(({ severity }) => severity)).toEqual(severities);
  });

  test('a repeated result is one finding', () => {
    expect(importResults([{}, {}, { message: { text: 'Worse.' } }])).toHaveLength(2);
  });

  test('a rule in an extension, with a message template and a link to another location', () => {
    const rule = {
      id: 'js/xss',
      defaultConfiguration: { level: 'note' },
      messageStrings: { flow: { text: '{0} reaches {{{1}}} from [user input](1).' } },
    };
    const tool = { driver: { name: 'CodeQL' }, extensions: [{ name: 'queries', rules: [rule] }] };
    const result = {
      ruleId: null,
      rule: { index: 0, toolComponent: { index: 0 } },
      message: { id: 'flow', arguments: ['a', 'b'] },
    };
    expect(importResults([result], { run: { tool } })).toMatchObject([
      { rule: 'codeql/js/xss', severity: 'info', title: 'a reaches {b} from user input.' },
    ]);
  });

  test('a long message is not cut inside a word, which may be a secret', () => {
    const text = `${'word '.repeat(28)}${fakeTokens.github()}`;
    expect(importResults([{ message: { text } }])[0].title).toMatch(/word…$/);
  });
});

test.each([
  ['', 'is empty'],
  ['src/a.js:1:1 error', 'is not SARIF: it is not valid JSON'],
  ['[{"filePath": "a.js"}]', 'is JSON but not SARIF'],
  ['{"version": "1.0.0", "runs": []}', 'is in another version of SARIF'],
  ['{"version": "2.1.0", "runs": [{}]}', 'is not valid SARIF: runs[0].tool is missing'],
])('%j is refused with its cause', (content, cause) => {
  expect(() => importBytes(Buffer.from(content))).toThrow(UserError);
  expect(() => importBytes(Buffer.from(content))).toThrow(`lint.sarif ${cause}`);
});
