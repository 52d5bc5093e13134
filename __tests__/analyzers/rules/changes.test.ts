import { describe, expect, test } from '@jest/globals';
import { openDiffChange } from '../../../src/change/diff-file.js';
import { changeBetween } from '../../support/change.js';
import { cleanEnv, createRepository } from '../../support/repository.js';
import { summarise } from './review.js';

const filler = (name, length = 12) => Array.from({ length }, (_, n) => `export const ${name}${n} = ${n};\n`).join('');
const token = (tail = 'a') => ['ghp', `Zq8Lw3Nv7Rt2Xc5Bm9Kd4Hs6Fj1Gp0YeUi3${tail}`].join('_');

function diffBetween(before, after) {
  const { dir, git, commit } = createRepository(before);
  commit(after);
  const bytes = Buffer.from(`${git('diff', 'HEAD~1')}\n`);
  return openDiffChange({ cwd: dir, env: cleanEnv, name: 'change.diff', bytes });
}

async function findingsOf(kind, before, after, settings = {}) {
  const change = await (kind === 'commits' ? changeBetween : diffBetween)({ 'README.md': 'Shop\n', ...before }, after);
  try {
    return await summarise(change, settings);
  } finally {
    await change.close();
  }
}

describe.each(['commits', 'a diff file'])('from %s', (kind) => {
  const edit = (before, after, path = 'a.js') => findingsOf(kind, { [path]: before }, { [path]: after });

  test('old code beside an added line is not reported', async () => {
    expect(await edit('eval(a);\n', 'eval(a);\nsave();\n')).toEqual([]);
  });

  test('nor is an old empty handler that gains a blank line', async () => {
    expect(await edit('try { a(); } catch {\n}\n', 'try { a(); } catch {\n\n}\n')).toEqual([]);
  });

  test('an example in the middle of a long docstring is not code', async () => {
    const prose = 'Some words.\n'.repeat(6);
    const documented = (example) => `"""\n${prose}${example}${prose}"""\n`;
    expect(await edit(documented(''), documented('>>> eval(text)\n'), 'a.py')).toEqual([]);
  });

  test('an added argument of an old call is', async () => {
    expect(await edit("eval(\n  '1',\n);\n", 'eval(\n  text,\n);\n')).toEqual(['no-eval major a.js:2']);
  });

  test('a constant line added to an old unsafe query is not', async () => {
    const query = (extra) => `db.query(\`SELECT * FROM t\n  WHERE a = \${a}\n${extra}\`);\n`;
    expect(await edit(query(''), query('  AND b = 1\n'))).toEqual([]);
  });

  test('lines keep their numbers deep in a CRLF file', async () => {
    const file = (line) => `${filler('a')}${line}${filler('b')}`.replaceAll('\n', '\r\n');
    expect(await edit(file(''), file('try { a() } catch {\n}\n'))).toEqual(['empty-catch minor a.js:13']);
  });

  test('text added inside a long comment is no code', async () => {
    const file = (line) => `/*\n${'words\n'.repeat(8)}${line}more\n*/\nsave();\n`;
    expect(await edit(file(''), file('eval(text) is unsafe\n'))).toEqual([]);
  });

  test('text added inside a docstring is no code, and what follows it is', async () => {
    const file = (prose, code) =>
      `def f(x):\n    """\n${'    Words.\n'.repeat(8)}${prose}    """\n${code}    return x\n`;
    expect(await edit(file('', ''), file('    eval(x)\n', '    exec(x)\n'), 'a.py')).toEqual(['no-eval major a.py:13']);
  });

  test('a setting added in the middle of a long call is seen', async () => {
    const file = (line) => `requests.get(\n${'    a=1,\n'.repeat(6)}${line}${'    b=2,\n'.repeat(6)})\n`;
    expect(await edit(file(''), file('    verify=False,\n'), 'a.py')).toEqual(['tls-verification-off major a.py:8']);
  });

  test('reformatting does not block', async () => {
    const before = 'db.query("SELECT * FROM t WHERE a = " + a)\nconst run = x => eval(x)\n';
    const after = "db.query(\n  'SELECT * FROM t WHERE a = ' +\n    a,\n);\nconst run = (x) =>\n  eval(x);\n";
    expect(await edit(before, after)).toEqual(['sql-concat info a.js:3', 'no-eval info a.js:6']);
  });

  test('nor does wrapping the condition that guards a call', async () => {
    const after = 'if (\n  ready &&\n  SAFE.test(a)\n)\n  eval(a);\n';
    expect(await edit('if (ready && SAFE.test(a)) eval(a);\n', after)).toEqual(['no-eval info a.js:5']);
  });

  test('a long value is compared whole', async () => {
    const call = (gap, last) => `eval(join(${`argument,${gap}`.repeat(50)}${last}));\n`;
    expect(await edit(call(' ', 'a'), call('\n    ', 'a'))).toEqual(['no-eval info a.js:1']);
    expect(await edit(call(' ', 'a'), call(' ', 'b'))).toEqual(['no-eval major a.js:1']);
  });

  test('a switch in a newer spelling has only been reformatted', async () => {
    const start = (key) => `Net::HTTP.start(host, ${key} OpenSSL::SSL::VERIFY_NONE)\n`;
    const found = await edit(start(':verify_mode =>'), start('verify_mode:'), 'a.rb');
    expect(found).toEqual(['tls-verification-off info a.rb:1']);
  });

  test('a move to another file does not block', async () => {
    const before = { 'a.js': `${filler('a')}eval(text);\n`, 'b.js': filler('b') };
    const after = { 'a.js': filler('a'), 'b.js': `${filler('b')}if (ready) {\n  eval(text);\n}\n` };
    expect(await findingsOf(kind, before, after)).toEqual(['no-eval info b.js:14']);
  });

  test('a move out of a deleted file does not block, whatever severity is set', async () => {
    const after = { 'a.js': null, 'b.js': `${filler('b')}eval(text);\n` };
    const found = await findingsOf(kind, { 'a.js': 'eval(text);\n' }, after, { rules: { 'no-eval': 'critical' } });
    expect(found).toEqual(['no-eval info b.js:13']);
  });

  test('one removal excuses one arrival, in its own file first', async () => {
    const after = { 'a.js': `${filler('a')}eval(text);\n`, 'z.js': '  eval(text);\n' };
    const found = await findingsOf(kind, { 'a.js': filler('a'), 'z.js': 'eval(text);\n' }, after);
    expect(found).toEqual(['no-eval major a.js:13', 'no-eval info z.js:1']);
  });

  test.each([
    ['uncommented', '// eval(text);\n', 'eval(text);\n'],
    ['no longer a method', 'safe.eval(text);\n', 'eval(text);\n'],
    ['given another value', 'eval(text);\n', 'eval(other);\n'],
    ['no longer validated', 'if (SAFE.test(text)) eval(text);\n', 'eval(text);\n'],
  ])('code that is %s has not moved', async (_, before, after) => {
    expect(await edit(before, after)).toEqual(['no-eval major a.js:1']);
  });

  test('a second call on a line does not hide behind the first, and two may be split', async () => {
    expect(await edit('eval(a);\n', 'eval(a); eval(b);\n')).toEqual(['no-eval major a.js:1']);
    const split = await edit('eval(a); eval(b);\n', 'eval(a);\neval(b);\n');
    expect(split).toEqual(['no-eval info a.js:1', 'no-eval info a.js:2']);
  });

  test('code that a request now feeds has not merely moved', async () => {
    const before = { 'a.js': `${filler('a')}const run = (code) => eval(code);\n` };
    const after = { 'a.js': filler('a'), 'b.js': 'const code = req.body.code;\neval(code);\n' };
    expect(await findingsOf(kind, before, after)).toEqual(['no-eval major b.js:2']);
  });

  test('an old secret that is rewrapped and moved does not block', async () => {
    const before = { 'a.js': `${filler('a')}const key = "${token()}"\n` };
    const after = { 'a.js': filler('a'), 'b.js': `export const githubKey =\n  '${token()}';\n` };
    expect(await findingsOf(kind, before, after)).toEqual(['secret/github minor b.js:2']);
  });

  test('a replaced secret blocks, and so does a copied one', async () => {
    const line = (tail) => `const key = '${token(tail)}';\n`;
    expect(await edit(line('a'), line('b'))).toEqual(['secret/github critical a.js:1']);
    const copied = await findingsOf(kind, { 'a.js': line('a') }, { 'b.js': line('a') });
    expect(copied).toEqual(['secret/github critical b.js:1']);
  });

  test('a change that breaks the config blocks, on a line of the diff', async () => {
    const config = (last) => `${'# Notes.\n'.repeat(10)}rules:\n  no-eval: ${last}\n`;
    expect(await edit(config('off'), config('never'), '.ai-review.yml')).toEqual([
      'invalid-config major .ai-review.yml:12',
    ]);
    expect(await edit(config('never'), config('off'), '.ai-review.yml')).toEqual([]);
  });
});

describe('with the whole file', () => {
  const edit = (before, after, path = 'a.js') => findingsOf('commits', { [path]: before }, { [path]: after });

  test('a constant far above the hunk is followed', async () => {
    const head = `const probe = '1 + 1';\n${filler('a')}`;
    expect(await edit(head, `${head}eval(probe);\n`)).toEqual([]);
  });

  const query = (id, between = '') => `const id = ${id};\n${between}db.query('SELECT * FROM t WHERE a = ' + id);\n`;
  const load = (loader) => `import yaml\nyaml.load(\n    text,\n${loader})\n`;
  test.each([
    ['uncommented', 'a.js', '/*\neval(a);\n*/\n', 'eval(a);\n', 'no-eval major a.js:1'],
    [
      'now exposed',
      'a.js',
      'const a = load();\neval(a);\n',
      'const a = req.body.a;\neval(a);\n',
      'no-eval major a.js:2',
    ],
    [
      'left without its loader',
      'a.py',
      load('    yaml.SafeLoader,\n'),
      load(''),
      'unsafe-deserialization major a.py:2',
    ],
    ['given a request', 'a.js', query(5), query('req.query.id'), 'sql-concat major a.js:2'],
    [
      'given one from afar',
      'a.js',
      query(5, filler('a')),
      query('req.query.id', filler('a')),
      'sql-concat major a.js:1',
    ],
  ])('an unchanged line that is %s blocks', async (_, path, before, after, finding) => {
    expect(await edit(before, after, path)).toEqual([finding]);
  });

  test('an unchanged line that was as dangerous before is not reported', async () => {
    const shifted = `a();\nb();\n${query('req.params.id', filler('a'))}`;
    expect(await edit(query('req.query.id', filler('a')), shifted)).toEqual([]);
    expect(await edit('a();\neval(a);\nb();\n', 'eval(a);\n')).toEqual([]);
  });

  test('a file that is saved in another encoding does not block', async () => {
    const text = 'eval("größe" + a)\n';
    expect(await edit(Buffer.from(text, 'latin1'), text, 'a.py')).toEqual(['no-eval info a.py:1']);
  });

  test('a value added far into a query is seen', async () => {
    const file = (line) => `db.query(\`SELECT * FROM t WHERE 1\n${'  AND a = 1\n'.repeat(20)}${line}\`);\n`;
    expect(await edit(file(''), file('  AND b = ${b}\n'))).toEqual(['sql-concat major a.js:22']);
  });

  test('event text added far into a script is seen', async () => {
    const file = (line) => `steps:\n  - run: |\n${'      make\n'.repeat(9)}${line}`;
    const found = await edit(file(''), file('      echo ${{ github.head_ref }}\n'), 'action.yml');
    expect(found).toEqual(['workflow-injection major action.yml:12']);
  });
});
