import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Place } from '../../src/core/finding.js';
import { CACHE } from '../packages.js';

const TY_VERSION = '1.5.0';
const TSC = fileURLToPath(new URL('../../node_modules/.bin/tsc', import.meta.url));

export interface Diagnostic extends Place {
  code: string;
}

function diagnostics(cwd: string, command: string, args: string[], pattern: RegExp): Diagnostic[] {
  const { stdout, error } = spawnSync(command, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (error) throw error;
  return [...stdout.matchAll(pattern)].map(([, path = '', line, code = '']) => ({ path, line: Number(line), code }));
}

export function checkWithTsc(cwd: string, files: string[]): Diagnostic[] {
  const options =
    '--ignoreConfig --noEmit --pretty false --allowJs --checkJs --skipLibCheck --target esnext --module preserve';
  return diagnostics(cwd, TSC, [...options.split(' '), ...files], /^(\S+)\((\d+),\d+\): error (TS\d+)/gm);
}

export function checkWithTy(cwd: string, files: string[]): Diagnostic[] {
  const home = join(CACHE, `ty-${TY_VERSION}`);
  if (!existsSync(home))
    execFileSync('python3', ['-m', 'pip', 'install', '--quiet', '--target', home, `ty==${TY_VERSION}`]);
  const args = ['check', '--output-format', 'concise', ...files];
  return diagnostics(cwd, join(home, 'bin', 'ty'), args, /^(\S+):(\d+):\d+: \w+\[([\w-]+)\]/gm);
}
