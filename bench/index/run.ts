// npm run bench:index. Each phase runs in a process of its own, so that its time and peak memory are its own.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { configSchema } from '../../src/config/schema.js';
import { grammarFor } from '../../src/languages/languages.js';
import { readableMatcher } from '../../src/repo/index/paths.js';
import { Workspace } from '../breakage/workspace.js';
import { fetchPackage, type Package } from '../packages.js';

const FILES = 5000;
const PACKAGES = [
  'npm rxjs 7.8.1',
  'npm eslint 9.17.0',
  'npm webpack 5.97.1',
  'npm svelte 5.16.0',
  'npm mongoose 8.9.2',
  'npm livekit-client 2.7.0',
  'pypi rich 13.9.4',
  'pypi scrapy 2.12.0',
  'go github.com/jackc/pgx/v5 v5.7.2',
  'maven org.mybatis:mybatis 3.5.17',
  'pypi django 5.1.4',
];

const workspace = new Workspace();
const isReadable = readableMatcher(configSchema.parse({}));
const sources = PACKAGES.flatMap((id) => {
  const [ecosystem, name, version] = id.split(' ') as [Package['ecosystem'], string, string];
  const folder = fetchPackage({ ecosystem, name, version });
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .sort()
    .map((path) => ({ from: join(folder, path), path: join(name.replace(/.*[/:]/, ''), path) }))
    .filter(
      ({ from, path }) => grammarFor(path) && isReadable(path) && statSync(from).isFile() && statSync(from).size > 0,
    );
}).slice(0, FILES);
for (const { from, path } of sources) cpSync(from, join(workspace.dir, path));
workspace.commit();
const megabytes = sources.reduce((sum, { from }) => sum + statSync(from).size, 0) / 2 ** 20;
console.log(`${sources.length} source files, ${megabytes.toFixed(0)} MB`);

function phase(label: string, name: string, cache: string): void {
  const script = fileURLToPath(new URL('phase.ts', import.meta.url));
  const args = [...process.execArgv, script, name, workspace.dir, join(workspace.dir, '.git', cache)];
  console.log(`${label}: ${execFileSync(process.execPath, args, { encoding: 'utf8' }).trim()}`);
}

phase('Cold index', 'index', 'cache');
for (const { path } of sources.filter((_, index) => index % (FILES / 10) === 0))
  workspace.write(path, `${workspace.read(path)}\n\n`);
workspace.commit();
phase('Refresh after ten files', 'index', 'cache');

const path = 'rxjs/src/internal/util/arrRemove.ts';
workspace.write(path, workspace.read(path).replace('item: T)', 'item: T, from: number)'));
workspace.commit();
phase('Context mode, one signature changed, no stored index', 'context', 'empty');
phase('Context mode, stored index', 'context', 'cache');
phase('Deep mode, stored index', 'deep', 'cache');
workspace.remove();
