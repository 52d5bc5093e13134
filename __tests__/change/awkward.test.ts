import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { HunkReader } from '../../src/change/hunks.js';
import { openLocalChange } from '../../src/change/local.js';
import type { ChangedFile } from '../../src/core/change.js';
import { LIMITS } from '../../src/core/limits.js';
import { cleanEnv, createRepository } from '../support/repository.js';
import { editsOf, numbered, utf16 } from './helpers.js';

describe('awkward files, all in one change', () => {
  const longLine = 'a/b/ '.repeat(28_000);
  const row = `${'1,'.repeat(511)}1\n`;
  const files = new Map<string, ChangedFile>();

  beforeAll(async () => {
    const { dir, write } = createRepository({
      'wide.ps1': utf16('one\r\ntwo\r\n'),
      'converted.js': utf16('same\n'),
      'cleaned.js': 'a\0\n',
      'gone.ts': Buffer.alloc(500, '\0G'),
      'gone.csv': row.repeat(3000).replaceAll('1', '2'),
      'a.js': 'a\n',
    });
    write({
      'data.csv': row.repeat(17 * 1024),
      'long.js': `${longLine}\nafter\n`,
      'latin.py': Buffer.from('# caf\xe9\neval(x)\n', 'latin1'),
      'wide.ps1': utf16('one\r\nтри\r\n'),
      'big-endian.unknown': utf16('text\n').swap16(),
      'converted.js': 'same\n',
      'cleaned.js': 'a\n',
      'nul.js': '// \0\neval(x)\n',
      deploy: '#!/bin/sh\n# \0\ncurl x\n',
      phar: `#!/usr/bin/env php\n<?php __HALT_COMPILER(); ?>${'`$packed bytes of a tool`\0'.repeat(100)}`,
      'padded.js': `/*${'\0'.repeat(500)}*/eval(x)\n`,
      'unmarked.py': Buffer.from('print("hello")\n', 'utf16le'),
      'blob.dat': Buffer.from([1, 0, 2]),
      'huge.sql': '',
      'gone.ts': null,
      'gone.csv': null,
      '.gitattributes': 'a.js -diff\n',
      'a.js': 'eval(x)\n',
    });
    truncateSync(join(dir, 'huge.sql'), LIMITS.fileBytes + 1);
    const change = await openLocalChange({ cwd: dir, env: cleanEnv });
    for (const file of change.files) files.set(file.path, file);
    await change.close();
  });

  test.each([
    ['long.js', [`+1 ${longLine}`, '+2 after']],
    ['latin.py', ['+1 # caf\ufffd', '+2 eval(x)']],
    ['wide.ps1', ['-2 two', '+2 три']],
    ['big-endian.unknown', ['+1 text']],
    ['converted.js', []],
    ['cleaned.js', ['-1 a\0', '+1 a']],
    ['nul.js', ['+1 // \0', '+2 eval(x)']],
    ['deploy', ['+1 #!/bin/sh', '+2 # \0', '+3 curl x']],
    ['a.js', ['-1 a', '+1 eval(x)']],
  ])('%s is read as text', (path, edits) => {
    expect(files.get(path)?.kind).toBe('text');
    expect(files.get(path)?.unread).toBeUndefined();
    expect(editsOf(files.get(path))).toEqual(edits);
  });

  test.each([
    ['padded.js', /binary data/],
    ['phar', /binary data/],
    ['unmarked.py', /binary data/],
    ['huge.sql', /50 MB a file/],
    ['data.csv', /2 MB of added text/],
  ])('%s is marked unread', (path, reason) => {
    expect(files.get(path)?.unread).toMatch(reason);
  });

  test('a file over the limit keeps its first 2 MB and its true size', () => {
    expect(files.get('data.csv')?.added).toBe(17 * 1024);
    expect(files.get('data.csv')?.hunks[0]?.lines).toHaveLength(2048);
  });

  test('real binaries and deletions hide nothing', () => {
    expect(files.get('gone.csv')?.hunks[0]?.lines).toHaveLength(3000);
    expect(['blob.dat', 'gone.ts', 'gone.csv'].map((path) => [files.get(path)?.kind, files.get(path)?.unread])).toEqual(
      [
        ['binary', undefined],
        ['binary', undefined],
        ['text', undefined],
      ],
    );
  });
});

describe('the limits on a whole change', () => {
  const small = Buffer.from(`@@ -0,0 +1,2 @@\n${numbered(2, '+line')}`);

  test('a file with too many lines is unread, and the next one is read', () => {
    const reader = new HunkReader();
    const amount = LIMITS.changeLines + 1;
    const content = reader.read(Buffer.from(`@@ -1,${amount} +0,0 @@\n${'-\n'.repeat(amount)}`));
    expect(content).toMatchObject({ hunks: [], removed: amount, unread: expect.stringContaining('4,000,000 lines') });
    expect(reader.read(small).added).toBe(2);
  });

  test('files are unread once 200 MB are spent, unless they still fit', () => {
    const reader = new HunkReader();
    const patch = Buffer.from(`@@ -0,0 +1 @@\n+${'x'.repeat(1.5 * 2 ** 20)}\n`);
    const reasons = Array.from({ length: 134 }, () => reader.read(patch).unread);
    expect(reasons.filter(Boolean)).toEqual(['past the limit of 200 MB a change']);
    expect(reader.read(small).added).toBe(2);
  });
});
