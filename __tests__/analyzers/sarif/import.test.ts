import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { micromark } from 'micromark';
import { importSarif } from '../../../src/analyzers/sarif/import.js';
import { UserError } from '../../../src/core/errors.js';
import { Ledger } from '../../../src/core/ledger.js';
import { explanation, titleOf } from '../../../src/render/finding.js';
import { addedFile, makeFile, makeFinding, makeTree } from '../../support/builders.js';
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

function importBytes(bytes, { files = [newFile('src/a.js')], root = checkout(), ...rest } = {}) {
  return importSarif([{ name: 'lint.sarif', bytes }], { files, root, knownSecrets: [], ...rest });
}

const at = (artifactLocation, region = { startLine: 2 }) => ({
  locations: [{ physicalLocation: { artifactLocation, region } }],
});

function importRun(results, { run = {}, ...options } = {}) {
  const full = results.map((result) => ({
    ruleId: 'R1',
    message: { text: 'Bad.' },
    ...at({ uri: 'src/a.js' }),
    ...result,
  }));
  const log = { version: '2.1.0', runs: [{ tool: { driver: { name: 'Lint' } }, results: full, ...run }] };
  return importBytes(Buffer.from(JSON.stringify(log)), options);
}

const importResults = async (...args) => (await importRun(...args)).findings;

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
  ])('%s', async (tool, expected) => {
    const { findings, rows } = await importBytes(fixture(tool), { files });
    expect(findings.map(({ path, line, rule, severity }) => `${path}:${line} ${rule} ${severity}`)).toEqual(expected);
    expect(rows.map(({ check }) => check)).toEqual(files.map(() => tool));
  });

  test('the text is the message, then what the tool says of the rule', async () => {
    expect((await importBytes(fixture('eslint'), { files })).findings[1]).toMatchObject({
      source: 'sarif',
      title: "'unused' is assigned a value but never used.",
      body: 'Disallow unused variables\n\nReported by ESLint. See `https://eslint.org/docs/latest/rules/no-unused-vars`.',
    });
    expect((await importBytes(fixture('ruff'), { files })).findings[0].body).toMatch(/^Reported by ruff\./);
  });

  test.each([
    ['UTF-8 with a mark', 'utf8'],
    ["PowerShell's UTF-16", 'utf16le'],
  ])('%s reads the same', async (_, encoding) => {
    const saved = Buffer.from(`\ufeff${fixture('bandit').toString().replaceAll('\n', '\r\n')}`, encoding);
    expect(await importBytes(saved, { files })).toEqual(await importBytes(fixture('bandit'), { files }));
  });
});

describe('paths', () => {
  const pathsOf = async (uris, options) =>
    (
      await importResults(
        uris.map((uri) => at({ uri })),
        options,
      )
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
  ])('%s', async (uri) => expect(await pathsOf([uri])).toEqual(['src/a.js']));

  test('a percent sign that is no escape, and a decomposed accent', async () => {
    const files = [newFile('100%.js'), newFile('é.js')];
    expect(await pathsOf(['100%.js', 'e\u0301.js'], { files })).toEqual(['100%.js', 'é.js']);
  });

  test('bases, also in a circle, and an index into the artifacts', async () => {
    const originalUriBaseIds = {
      SRC: { uri: 'src/', uriBaseId: 'ROOT' },
      ROOT: { uri: 'file:///ci/' },
      LOOP: { uri: 'x/', uriBaseId: 'LOOP' },
    };
    const artifacts = [{ location: { uri: 'a.js', uriBaseId: 'SRC' } }];
    const results = [at({ index: 0 }), at({ uri: 'a.js', uriBaseId: 'LOOP' }, { startLine: 3 })];
    expect(await importResults(results, { run: { originalUriBaseIds, artifacts } })).toMatchObject([{ line: 2 }]);
  });

  test('a result for another file of the same name stays there', async () => {
    const files = [newFile('index.js')];
    const root = checkout('index.js', 'lib/index.js');
    expect(await pathsOf(['lib/index.js', `${root}/lib/index.js`], { files, root })).toEqual([]);
    expect(await pathsOf([`${root}/ignored/index.js`], { files, root })).toEqual([]);
    expect(await pathsOf(['/ci/lib/index.js'], { files, root })).toEqual([]);
    expect(await pathsOf(['/ci/lib/index.js', '/ci/other.js'], { files })).toEqual([]);
    expect(await pathsOf(['/home/runner/work/shop/shop/lib/index.js'], { files })).toEqual([]);
    expect(await pathsOf(['index.js'], { files: [newFile('lib/index.js')] })).toEqual([]);
  });

  test('a tool that ran in a subfolder', async () => {
    const options = { files: [newFile('api/app/a.py')], root: checkout('api/app/a.py', 'api/b.py') };
    expect(await pathsOf(['app/a.py', 'b.py'], options)).toEqual(['api/app/a.py']);
    expect(await pathsOf(['app/a.py', 'elsewhere.py'], options)).toEqual([]);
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
  ])('the region %j on an edited file', async (region, expected) => {
    expect(await importResults([at({ uri: 'src/a.js' }, region)], { files: edited })).toMatchObject(expected);
  });

  test('a result about a whole new file sits on its first line', async () => {
    expect(await importResults([at({ uri: 'src/a.js' }, null)])).toMatchObject([{ line: 1 }]);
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
  ])('%j', async (result, severities) =>
    expect((await importResults([result])).map(({ severity }) => severity)).toEqual(severities),
  );

  test('a repeated result is one finding', async () => {
    expect(await importResults([{}, {}, { message: { text: 'Worse.' } }])).toHaveLength(2);
  });

  test('a rule in an extension, with a message template and a link to another location', async () => {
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
    expect(await importResults([result], { run: { tool } })).toMatchObject([
      { rule: 'codeql/js/xss', severity: 'info', title: 'a reaches {b} from user input.' },
    ]);
  });

  test('a secret is masked, also where the title is cut, and where only the change gives it away', async () => {
    const token = fakeTokens.github();
    const text = `${'word '.repeat(28)}${token} and Tr0ub4dor`;
    const found = JSON.stringify(await importResults([{ message: { text } }], { knownSecrets: ['Tr0ub4dor'] }));
    expect(found).not.toContain(token.slice(0, 10));
    expect(found).toContain('[REDACTED] and [REDACTED]');
  });

  test.each([-1, 0])('a result on line %i goes to the first added line', async (startLine) => {
    const result = at({ uri: 'src/a.js' }, { startLine, endLine: startLine });
    expect(await importResults([result])).toMatchObject([{ line: 1, endLine: 1 }]);
    expect(await importResults([result], { files: edited })).toMatchObject([{ line: 2, endLine: 2 }]);
  });

  test("Trivy's form is titled by its message", async () => {
    const text = 'Artifact: Dockerfile\nType: dockerfile\nSeverity: HIGH\nMessage: Specify a USER\nLink: none';
    expect(await importResults([{ message: { text } }])).toMatchObject([{ title: 'Specify a USER' }]);
  });

  test.each([
    'Use *args and **kwargs, not *rest*',
    'a*b*c matches \\.py$ or \\(x\\)',
    '_private_ __init__ &amp; <!-- gone --> <a href="//x">',
    'handlers[kind](1) ![alt](x) [a](b) {{name}}',
    '# 1. > - heading',
  ])('%s is shown as written', async (text) => {
    const [found] = await importResults([{ message: { text: `${text}\n\n    ${text}` } }]);
    const entities = { amp: '&', lt: '<', gt: '>', quot: '"' };
    const shown = (markdown) =>
      micromark(markdown)
        .replace(/<\/?(?:p|code)>/g, '')
        .replace(/&(\w+);/g, (_, name) => entities[name]);
    expect(found.title).toBe(text);
    expect(shown(titleOf(makeFinding(found)))).toBe(text);
    expect(shown(explanation(makeFinding(found)))).toBe(`${text}\n${text}\nReported by Lint.`);
  });
});

describe('a tool that did not finish did not run', () => {
  const said = (level) => [{ level, message: { text: 'Out of\nmemory' } }];
  test.each([
    [{ results: null }, 'has no list of results'],
    [{ results: undefined }, 'has no list of results'],
    [{ invocations: [{ executionSuccessful: false }] }, 'gives no reason'],
    [{ invocations: [{ executionSuccessful: false, exitCodeDescription: 'Killed' }] }, '"Killed"'],
    [{ invocations: [{ executionSuccessful: true, toolExecutionNotifications: said('error') }] }, '"Out of memory"'],
    [{ invocations: [{ toolConfigurationNotifications: said('error') }] }, '"Out of memory"'],
  ])('%j', async (run, reason) => {
    const gap = { cause: 'failed', reason: 'lint did not finish', advice: expect.stringContaining(reason) };
    expect((await importRun([], { run })).rows).toEqual([{ path: 'src/a.js', check: 'lint', result: 'missed', gap }]);
  });

  test('a warning is no failure', async () => {
    const run = { invocations: [{ executionSuccessful: true, toolExecutionNotifications: said('warning') }] };
    expect((await importRun([], { run })).rows).toEqual([{ path: 'src/a.js', check: 'lint', result: 'ran' }]);
  });

  test.each(['null', '[]'])('runs: %s', async (runs) => {
    const { rows } = await importBytes(Buffer.from(`{"version": "2.1.0", "runs": ${runs}}`));
    expect(rows).toMatchObject([{ result: 'missed', gap: { advice: expect.stringContaining('records no run') } }]);
  });

  test('what it found until then is kept', async () => {
    const { findings, rows } = await importBytes(fixture('eslint'), { files: [newFile('src/cart.js')] });
    expect(findings).toHaveLength(3);
    expect(rows[0].gap.advice).toContain('Parsing error: Unexpected token ;');
  });
});

describe('a path that two services have', () => {
  const [billing, search] = ['billing/app/main.py', 'search/app/main.py'];
  const tree = makeTree({ [billing]: '', [search]: '', 'search/app/rank.py': '' });
  const files = [addedFile(billing, 'import os\ncharge()'), addedFile(search, 'import os\nrank()')];
  const main = at({ uri: 'app/main.py' });

  test.each([
    ['both changed', main, { files, tree }],
    ['one changed', main, { files: [files[0]], tree }],
    ['a diff file', main, { files }],
    ['a container that held one', at({ uri: '/srv/app/main.py' }), { files, tree }],
  ])('is named in a note, and the file does not count as checked: %s', async (_, result, options) => {
    const { findings, rows, notes } = await importRun([result], options);
    expect(findings).toEqual([]);
    expect(notes).toEqual([expect.stringMatching(/^lint\.sarif has 1 result for \S*app\/main\.py/)]);
    expect(new Ledger(rows).covers(billing, 'lint')).toBe(false);
  });

  test("is placed by the run's other paths, or by the quoted code", async () => {
    const quoting = at({ uri: 'app/main.py' }, { startLine: 2, snippet: { text: 'charge()\n' } });
    expect(await importResults([main, at({ uri: 'app/rank.py' })], { files, tree })).toMatchObject([{ path: search }]);
    expect(await importResults([quoting], { files, tree })).toMatchObject([{ path: billing }]);
  });

  test('is no matter when the line is added in neither', async () => {
    expect((await importRun([at({ uri: 'app/main.py' }, { startLine: 9 })], { files, tree })).notes).toEqual([]);
  });
});

describe('ruff on a notebook', () => {
  const cell = (cell_type, ...source) => ({ cell_type, metadata: {}, source });
  const cells = [
    cell('markdown', '# Os'),
    cell('code', 'import sys\n'),
    cell('code'),
    cell('code', 'x\n', 'import os'),
  ];
  const text = JSON.stringify({ cells }, null, 1);
  const line = text.split('\n').findIndex((each) => each.includes('import os')) + 1;
  const files = [makeFile('n.ipynb', ['+    "import os"'], line)];
  const options = { files, tree: makeTree({ 'n.ipynb': text }), run: { tool: { driver: { name: 'ruff' } } } };

  test.each([
    [{ startLine: 5 }, [{ line }]],
    [{ startLine: 1 }, []],
    [null, [{ line }]],
  ])('%j', async (region, expected) => {
    expect(await importResults([at({ uri: 'n.ipynb' }, region)], options)).toMatchObject(expected);
  });
});

test.each([
  ['', 'is empty'],
  ['src/a.js:1:1 error', 'is not SARIF: it is not valid JSON'],
  ['[{"filePath": "a.js"}]', 'is JSON but not SARIF'],
  ['{"version": "1.0.0", "runs": []}', 'is in another version of SARIF'],
  ['{"version": "2.1.0", "runs": [{}]}', 'is not valid SARIF: runs[0].tool is missing'],
])('%j is refused with its cause', async (content, cause) => {
  await expect(importBytes(Buffer.from(content))).rejects.toThrow(UserError);
  await expect(importBytes(Buffer.from(content))).rejects.toThrow(`lint.sarif ${cause}`);
});
