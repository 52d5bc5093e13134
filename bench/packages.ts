import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export interface Package {
  ecosystem: 'npm' | 'pypi' | 'go' | 'maven';
  /** For Maven, `group:artifact`. */
  name: string;
  version: string;
}

export const CACHE = fileURLToPath(new URL('../.cache', import.meta.url));

function run(cwd: string, command: string, args: string[], env: Record<string, string> = {}): string {
  return execFileSync(command, args, { cwd, env: { ...process.env, ...env }, encoding: 'utf8', stdio: 'pipe' });
}

function onlyFileIn(folder: string): string {
  const [name] = readdirSync(folder);
  if (!name) throw new Error(`Nothing was downloaded into ${folder}`);
  return join(folder, name);
}

function untar(downloads: string, target: string): void {
  run(target, 'tar', ['-xf', onlyFileIn(downloads), '--strip-components=1', '--no-same-owner']);
}

/** Each ecosystem's own client downloads the sources, so its mirror and proxy settings apply. */
const UNPACK: Record<Package['ecosystem'], (pkg: Package, downloads: string, target: string) => void> = {
  npm({ name, version }, downloads, target) {
    run(downloads, 'npm', ['pack', '--ignore-scripts', '--silent', `${name}@${version}`]);
    untar(downloads, target);
  },
  pypi({ name, version }, downloads, target) {
    // The source distribution, since wheels leave out tests and docs.
    run(downloads, 'python3', ['-m', 'pip', 'download', '--no-deps', '--no-binary', name, `${name}==${version}`]);
    untar(downloads, target);
  },
  go({ name, version }, downloads, target) {
    const env = { GOMODCACHE: downloads, GOFLAGS: '-modcacherw' };
    const { Dir } = JSON.parse(run(downloads, 'go', ['mod', 'download', '-json', `${name}@${version}`], env));
    cpSync(Dir, target, { recursive: true });
  },
  maven({ name, version }, downloads, target) {
    const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy';
    run(downloads, 'mvn', ['-q', goal, `-Dartifact=${name}:${version}:jar:sources`, `-DoutputDirectory=${downloads}`]);
    run(target, 'jar', ['xf', onlyFileIn(downloads)]);
  },
};

/** The folder that holds the package's unpacked sources. It is downloaded once. */
export function fetchPackage(pkg: Package): string {
  const parent = join(CACHE, 'packages', pkg.ecosystem);
  const folder = join(parent, `${pkg.name.replace(/[/:]/g, '_')}@${pkg.version}`);
  if (existsSync(folder)) return folder;

  mkdirSync(parent, { recursive: true });
  const staging = mkdtempSync(join(parent, '.staging-'));
  const [downloads, target] = [join(staging, 'downloads'), join(staging, 'sources')];
  try {
    for (const path of [downloads, target]) mkdirSync(path);
    UNPACK[pkg.ecosystem](pkg, downloads, target);
    // Another benchmark may have fetched it meanwhile.
    if (!existsSync(folder)) renameSync(target, folder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return folder;
}
