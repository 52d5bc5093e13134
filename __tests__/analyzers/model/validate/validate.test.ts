import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { evidencePaths, validateAnswer } from '../../../../src/analyzers/model/validate/validate.js';
import { addedFile, makeConfig, makeFile } from '../../../support/builders.js';

const PATH = 'src/cart.js';
const firstHunk = makeFile(
  PATH,
  [
    ' function total(items) {', // 10
    '-  if (!items) return 0;', // 11 on the left
    '-  let sum = 0;', // 12 on the left
    '+  let sum = 1;', // 11
    '+  for (const item of items) {', // 12
    '+    sum += item.price;', // 13
    "+    log('added');", // 14
    '+  }', // 15
    '   return sum;', // 16, and 13 on the left
  ],
  10,
);
const secondHunk = makeFile(PATH, [' function add(item) {', "+  log('added');", '+  send(...items);', ' }'], 40);
const cart = { ...firstHunk, hunks: [...firstHunk.hunks, ...secondHunk.hunks], oldPath: 'src/basket.js' };
const files = [
  cart,
  makeFile('ci.yml', [' - run: lint', '+- run: test', '+- run: ship']),
  { ...makeFile('old.js', ['-gone();']), status: 'deleted' },
  addedFile('a/real.js', 'inFolderA();'),
  addedFile('real.js', 'atRoot();'),
];

const answerOf = (fields) => ({
  findings: [],
  unreadable: [],
  questions: [],
  changes: [],
  resolved: [],
  rubrics: [],
  ...fields,
});
const claimOf = (fields) => ({
  path: PATH,
  line: 11,
  severity: 'major',
  title: 'The total starts at one',
  quote: 'let sum = 1;',
  failure: 'An empty cart is charged one cent.',
  evidence: [],
  ...fields,
});
const check = (fields, texts = {}) =>
  validateAnswer(answerOf({ findings: [claimOf(fields)] }), {
    files,
    evidence: new Map(Object.entries(texts)),
    config: makeConfig(),
  });
const placeOf = ({ findings: [finding] }) => finding && `${finding.side} ${finding.line}-${finding.endLine}`;

const NOTHING = { findings: [], dropped: [], demoted: [], unplaced: [], questions: [], changes: [], resolved: [] };

test('a grounded claim becomes a finding that blocks', () => {
  expect(check({ category: 'security', body: 'Start at 0.', sameAs: 'a1b2' })).toEqual({
    ...NOTHING,
    findings: [
      {
        rule: 'security',
        source: 'model',
        severity: 'major',
        path: PATH,
        side: 'RIGHT',
        line: 11,
        endLine: 11,
        title: 'The total starts at one',
        body: 'Start at 0.',
        failure: 'An empty cart is charged one cent.',
        sameAs: 'a1b2',
      },
    ],
  });
});

describe('quotes', () => {
  test.each([
    '\t\tsum+=item.price;\r\n',
    'item.price',
    '+    sum += item.price;',
    '13+    sum += item.price;',
    '13: sum += item.price;',
    '13 +    sum += item.price;',
    '+13 |    sum += item.price;',
    '  13 | +  sum += item.price;',
    'L13: sum += item.price;',
    '`sum += item.price;`',
    '"sum += item.price;"',
    '```js\nsum += item.price;\n```',
    '```diff\n@@ -10,4 +10,7 @@\n+    sum += item.price;\n```',
    'sum += ...price;',
    'sum += item…',
  ])('%j moves the finding to its line', (quote) => {
    expect(check({ line: 99, quote }).findings).toMatchObject([{ line: 13, endLine: 13, severity: 'major' }]);
  });

  test.each([
    ['several lines', { quote: 'for (const item of items) {\n sum += item.price;' }, 'RIGHT 12-13'],
    ['lines as the prompt prints them', { quote: "14+    log('added');\n+  }\n16   return sum;" }, 'RIGHT 14-16'],
    ['lines joined', { quote: 'for (const item of items) { sum += item.price;' }, 'RIGHT 12-13'],
    ['escaped line breaks', { quote: 'of items) {\\n sum += item.price;' }, 'RIGHT 12-13'],
    ['an ellipsis line', { quote: 'for (const item of items) {\n  // ... more\n}' }, 'RIGHT 12-15'],
    ['a spread', { quote: 'send(...items);' }, 'RIGHT 42-42'],
    ['other quotation marks', { quote: 'log("added");' }, 'RIGHT 14-14'],
    ['the nearest occurrence', { line: 38, quote: "log('added');" }, 'RIGHT 41-41'],
    ['a removed line', { quote: 'if (!items) return 0;' }, 'LEFT 11-11'],
    ['removed lines after an unchanged one', { quote: 'total(items) {\n-  if (!items) return 0;' }, 'LEFT 11-11'],
    ['both sides', { quote: '-  let sum = 0;\n+  let sum = 1;' }, 'RIGHT 11-11'],
    ['a part that is on both sides', { line: 12, quote: 'let sum' }, 'RIGHT 11-11'],
    ['the same, said to be LEFT', { line: 12, side: 'LEFT', quote: 'let sum' }, 'LEFT 12-12'],
    ['an unchanged line, said to be LEFT', { line: 13, side: 'LEFT', quote: 'return sum;' }, 'RIGHT 16-16'],
    ['a range around the quote', { line: 11, endLine: 15, quote: 'item.price' }, 'RIGHT 11-15'],
    ['a range that leaves its hunk', { endLine: 42 }, 'RIGHT 11-16'],
    ['a range that runs backwards', { endLine: 3 }, 'RIGHT 11-11'],
    ['two hunks', { line: 39, quote: 'return sum;\n...\nfunction add(item) {' }, 'RIGHT 40-40'],
    ['a YAML list', { path: 'ci.yml', line: 9, quote: ' - run: lint\n+- run: test' }, 'RIGHT 1-2'],
    ['a deleted file', { path: 'old.js', line: 1, side: 'RIGHT', quote: 'gone();' }, 'LEFT 1-1'],
    ['no quote, on a deleted file', { path: 'old.js', line: 1, quote: undefined }, 'LEFT 1-1'],
  ])('%s', (_case, fields, place) => {
    expect(placeOf(check(fields))).toBe(place);
  });

  test('any claim that is kept has an anchor on one side of one hunk', () => {
    const texts = cart.hunks.flatMap((hunk) => hunk.lines.map(({ text }) => text));
    const line = fc.integer({ min: 8, max: 45 });
    const claim = fc.record(
      {
        line,
        endLine: line,
        side: fc.constantFrom('LEFT', 'RIGHT'),
        quote: fc.subarray(texts, { maxLength: 3 }).map((lines) => lines.join('\n...\n')),
      },
      { requiredKeys: ['line', 'quote'] },
    );
    const isValid = ({ side, line, endLine }) =>
      line <= endLine &&
      cart.hunks.some(({ lines }) => {
        const numbers = lines.map((row) => (side === 'RIGHT' ? row.newLine : row.kind === 'del' && row.oldLine));
        return numbers.includes(line) && numbers.includes(endLine);
      });
    fc.assert(
      fc.property(claim, (fields) => check(fields).findings.every(isValid)),
      { seed: 7, numRuns: 1000 },
    );
  });
});

test.each([
  ['b/src/cart.js', PATH],
  ['a/src/cart.js', PATH],
  ['./src/cart.js', PATH],
  ['`src\\cart.js:11`', PATH],
  ['src/basket.js', PATH],
  ['a/real.js', 'a/real.js'],
  ['b/real.js', 'real.js'],
])('the path %j is %s', (path, expected) => {
  const line = expected === PATH ? 11 : 1;
  expect(check({ path, line, quote: undefined }).findings).toMatchObject([{ path: expected }]);
});

test.each([
  [{ path: 'src/other.js' }, 'its file is not in the diff'],
  [{ quote: 'let sum = 2;' }, 'its quote is not in the diff of that file'],
  [{ quote: 'atRoot();' }, 'its quote is not in the diff of that file'],
  [{ quote: 'let sum = 1;\ninvented();' }, 'its quote is not in the diff of that file'],
  [{ quote: 'return sum; ... let sum = 1;' }, 'its quote is not in the diff of that file'],
  [{ quote: undefined, line: 25 }, 'its line is not in the diff'],
  [{ quote: '}', line: 25 }, 'its line is not in the diff'],
])('drops %j', (fields, reason) => {
  expect(check(fields)).toMatchObject({
    findings: [],
    dropped: [{ severity: 'major', reason }],
    unplaced: [{ reason }],
  });
  expect(check({ ...fields, severity: 'minor' }).unplaced).toEqual([]);
});

test('findings that could not be read stay on record', () => {
  const unreadable = [{ path: '', line: 0, title: '', severity: 'major', reason: 'it has no path' }];
  const grounds = { files, evidence: new Map(), config: makeConfig() };
  expect(validateAnswer(answerOf({ unreadable }), grounds)).toMatchObject({
    dropped: unreadable,
    unplaced: unreadable,
  });
});

describe('what may block', () => {
  const demotedFor = (reason) => ({ findings: [{ severity: 'minor' }], demoted: [{ severity: 'major', reason }] });

  test.each([undefined, '', ' \n'])('not the quote %j', (quote) => {
    expect(check({ quote })).toMatchObject(demotedFor('it quotes no code'));
  });

  test.each([
    ...[undefined, '', '-', 'N/A', 'n/a (style)', 'None.', 'Not applicable', 'See above', 'No aplica'],
    ...['該当なし', '特にありません', '不明です', '不适用', 'The total starts at one.', 'Bug: the total starts at one'],
    ...[
      'This could cause issues.',
      'It may lead to unexpected behavior in some edge cases.',
      'Something might go wrong',
    ],
    ...[
      'This could crash the application.',
      'Esto podría causar problemas.',
      '問題が発生する可能性があります',
      '这可能会导致问题',
    ],
  ])('not the failure %j', (failure) => {
    const result = check({ failure });
    expect(result).toMatchObject(demotedFor('it states no concrete failure'));
    expect(result.findings[0].failure).toBeUndefined();
  });

  test.each([
    ...[
      'Login fails for all users',
      'Empty cart overcharges',
      'total([]) → 1',
      'n=0 crashes',
      'The total starts at one, so all orders overpay',
    ],
    ...['Carrito vacío cobra 1', '空配列で例外', '空のカートで合計が1になります', '空数组会崩溃', '빈 배열이면 예외'],
  ])('the failure %j', (failure) => {
    expect(check({ failure })).toMatchObject({ findings: [{ severity: 'major', failure }], demoted: [] });
  });

  test('a minor claim needs no grounds', () => {
    expect(check({ severity: 'minor', quote: undefined, failure: undefined }).demoted).toEqual([]);
  });

  const texts = { 'src/pay.js': '// pay\r\n\r\ncharge(total(items));\r\n' };
  const real = { path: './src/pay.js', line: 70, quote: '3: charge(total(items))' };

  test('evidence is kept once, at its true line', () => {
    expect(evidencePaths(answerOf({ findings: [claimOf({ evidence: [real] })] }))).toContain('src/pay.js');
    expect(check({ evidence: [real, real] }, texts).findings).toMatchObject([
      { severity: 'major', evidence: [{ path: 'src/pay.js', line: 3 }] },
    ]);
  });

  test.each(['src/pay.js', 'src/missing.js'])('not evidence that is missing from %s', (path) => {
    const result = check({ evidence: [real, { path, line: 1, quote: 'refund()' }] }, texts);
    expect(result).toMatchObject(demotedFor(`its evidence was not found in ${path}`));
    expect(result.findings[0].evidence).toEqual([{ path: 'src/pay.js', line: 3 }]);
  });

  test('evidence may be in the diff, where removed code counts but has no link', () => {
    const evidence = [
      { path: 'old.js', line: 1, quote: 'gone();' },
      { path: 'real.js', line: 5, quote: 'atRoot();' },
    ];
    expect(check({ evidence }).findings).toMatchObject([
      { severity: 'major', evidence: [{ path: 'real.js', line: 1 }] },
    ]);
  });
});

test.each([
  ['stays where it was written', {}, { fix: 'FIX' }],
  ['loses its last line break', { fix: 'FIX\r\n' }, { fix: 'FIX' }],
  ['loses its fence', { fix: '```js\nFIX\n```' }, { fix: 'FIX' }],
  ['moves with whole lines', { line: 30 }, { fix: 'FIX' }],
  ['cannot be committed over unquoted lines', { endLine: 13 }, { fix: 'FIX', committable: false }],
  ['cannot be committed without a quote', { quote: undefined }, { fix: 'FIX', committable: false }],
  ['goes when part of a line moves', { line: 30, quote: 'sum = 1' }, {}],
  ['goes when the range shrinks', { line: 30, endLine: 32 }, {}],
  ['goes when the range is cut', { endLine: 20 }, {}],
  ['goes from removed lines', { side: 'LEFT', quote: 'if (!items) return 0;' }, {}],
])('a fix %s', (_case, fields, expected) => {
  const { fix, committable } = check({ fix: 'FIX', ...fields }).findings[0];
  expect({ fix, committable }).toEqual(expected);
});

describe('a claim without its place', () => {
  const texts = { [PATH]: `${'\n'.repeat(24)}const limit = 5;\n`, 'src/pay.js': 'charge(total(items));\n' };
  const evidence = [{ path: PATH, line: 13, quote: 'sum += item.price;' }];

  test.each([
    [{ line: 0 }, 11, 'major'],
    [{ path: '' }, 11, 'major'],
    [{ path: '', line: 0 }, 11, 'major'],
    [{ path: 'cart.js' }, 11, 'major'],
    [{ line: 25, quote: 'const limit = 5;', evidence }, 13, 'major'],
    [{ path: '', line: 0, quote: 'const limit = 5;', evidence }, 13, 'major'],
    [{ path: 'src/pay.js', line: 1, quote: 'charge(total(items))', evidence }, 13, 'major'],
    [{ path: '', line: 0, quote: undefined, evidence }, 13, 'minor'],
  ])('%j is placed on line %d as %s', (fields, line, severity) => {
    expect(check(fields, texts)).toMatchObject({ findings: [{ path: PATH, line, severity }], unplaced: [] });
  });

  test('a fix does not follow a claim to its evidence', () => {
    expect(check({ quote: 'const limit = 5;', evidence, fix: 'x' }, texts).findings[0].fix).toBeUndefined();
  });

  test.each(['major', 'minor'])('a %s one about code outside the diff is named at its true line', (severity) => {
    const unchanged = [{ path: PATH, line: 16, quote: 'return sum;' }];
    expect(check({ severity, quote: 'const limit = 5;', evidence: unchanged }, texts)).toMatchObject({
      findings: [],
      unplaced: [{ line: 25, reason: 'its code is outside the diff', body: 'An empty cart is charged one cent.' }],
    });
  });

  test.each([
    [{ quote: 'invented()', evidence }, 'its quote is not in the diff of that file'],
    [{ path: '', quote: 'invented()' }, 'it names no file, and quotes nothing in the diff'],
    [{ path: '', line: 0, quote: 'in' }, 'it names no file, and its quote is in several'],
  ])('%j is only named', (fields, reason) => {
    expect(check(fields, texts)).toMatchObject({ findings: [], unplaced: [{ reason }] });
  });
});

describe('our own marks', () => {
  const line = 'const db = connect("[REDACTED]");';
  const judge = (fields, written = 'const db = connect("real");') =>
    validateAnswer(answerOf({ findings: [claimOf({ path: 'db.js', line: 1, quote: line, ...fields })] }), {
      files: [addedFile('db.js', `${line}\ndb.query();`)],
      originals: [addedFile('db.js', `${written}\ndb.query();`)],
      evidence: new Map(),
      config: makeConfig(),
    });

  test.each([
    { title: 'The password is the literal [REDACTED]' },
    { title: 'A placeholder is used as the password' },
    { title: 'Login is refused', failure: 'Every start sends "[REDACTED]" and the server refuses it.' },
    { title: 'The query runs as [REDACTED]', line: 2, quote: 'db.query();' },
  ])('%j is dropped, unless the author wrote the mark', (fields) => {
    const reason = 'it is about a mark of ours, which is not in the code';
    expect(judge(fields)).toMatchObject({ findings: [], dropped: [{ reason }], unplaced: [] });
    expect(judge(fields, line).findings).toMatchObject([{ severity: 'major' }]);
  });

  test('a bug on a masked line stands', () => {
    const failure = '`connect("[REDACTED]")` gives a promise, so db.query is undefined.';
    expect(judge({ title: 'connect is not awaited', failure }).findings).toMatchObject([{ severity: 'major' }]);
  });
});

describe('the rest of an answer', () => {
  const read = (fields) => validateAnswer(answerOf(fields), { files, evidence: new Map(), config: makeConfig() });

  test('only a quote of changed code resolves a finding', () => {
    const resolved = [
      { id: 'added', path: PATH, quote: 'let sum = 1;' },
      { id: 'removed', quote: 'if (!items) return 0;' },
      { id: 'reply', reason: 'The author says that carts are never empty.' },
      { id: 'unchanged', path: PATH, quote: 'return sum;' },
      { id: 'bracket', path: PATH, quote: '}' },
      { id: 'invented', path: PATH, quote: 'guard(items);' },
    ];
    expect(read({ resolved }).resolved).toEqual([
      { id: 'added', path: PATH, side: 'RIGHT', line: 11, endLine: 11 },
      { id: 'removed', path: PATH, side: 'LEFT', line: 11, endLine: 11 },
    ]);
  });

  test('the walkthrough has one line for a file, and only for files of the diff', () => {
    const changes = [`b/${PATH}`, PATH, 'ghost.js'].map((path) => ({ path, summary: 'Sums\nprices' }));
    expect(read({ changes }).changes).toEqual([{ path: PATH, summary: 'Sums prices' }]);
  });

  test('three questions are kept', () => {
    const question = { path: `./${PATH}`, line: 11, question: 'Is it null?', check: 'The callers.' };
    expect(read({ questions: Array(5).fill(question) }).questions).toEqual(Array(3).fill({ ...question, path: PATH }));
  });
});

describe('rubrics', () => {
  const config = makeConfig({
    rubrics: [
      { id: 'no-logs', question: 'Is logging absent?', paths: ['src/'], raiseTo: 'block' },
      { id: 'ci', question: 'Is CI unchanged?' },
    ],
  });
  const judge = (verdict) =>
    validateAnswer(answerOf({ rubrics: [{ pass: false, ...verdict }] }), { files, evidence: new Map(), config });

  test('a failure is a finding at its quote', () => {
    expect(judge({ id: 'no-logs', quote: "+ log('added');", reason: 'It logs.' }).findings).toMatchObject([
      { rule: 'rubric/no-logs', severity: 'major', path: PATH, line: 14, body: 'It logs.' },
    ]);
    expect(judge({ id: 'CI', quote: 'run:' }).findings).toMatchObject([
      { rule: 'rubric/ci', severity: 'info', line: 2 },
    ]);
  });

  test('a pass leaves nothing', () => {
    expect(judge({ id: 'ci', pass: true, quote: 'run: ship' })).toEqual(NOTHING);
  });

  test.each([
    [{ id: 'invented', quote: 'run: ship' }, 'info', /no such rubric/],
    [{ id: 'no-logs' }, 'major', /quotes no code/],
    [{ id: 'no-logs', quote: 'invented()' }, 'major', /not in the diff/],
    [{ id: 'no-logs', quote: 'run: ship' }, 'major', /that the rubric covers/],
  ])('%j does not count', (verdict, severity, reason) => {
    expect(judge(verdict)).toMatchObject({
      findings: [],
      dropped: [{ severity, reason: expect.stringMatching(reason) }],
    });
  });
});
