import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const ENTRY = 'apps/library/main';

/** Writes the library's types: those of its entry point, and of each file that they refer to. */
export function writeDeclarations(root, outdir) {
  const all = mkdtempSync(join(tmpdir(), 'ai-review-types-'));
  const sources = [`src/${ENTRY}.ts`, ...readdirSync(join(root, 'src/core')).map((name) => `src/core/${name}`)];
  // `npm run typecheck` checks the types, so here they are only written out.
  const flags = '--ignoreConfig --noCheck --noResolve --declaration --emitDeclarationOnly --rootDir src'.split(' ');
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  try {
    execFileSync(process.execPath, [tsc, ...flags, '--outDir', all, ...sources], { cwd: root, stdio: 'inherit' });
    const needed = new Set([ENTRY]);
    for (const name of needed) {
      const text = readFileSync(join(all, `${name}.d.ts`), 'utf8');
      for (const [, from] of text.matchAll(/(?:from |import\()['"]([^'"]+)['"]/g)) {
        if (!from.startsWith('.')) throw new Error(`The library's types would need ${from}, through src/${name}.ts`);
        needed.add(join(dirname(name), from.replace(/\.js$/, '')));
      }
      mkdirSync(join(outdir, 'types', dirname(name)), { recursive: true });
      writeFileSync(join(outdir, 'types', `${name}.d.ts`), text);
    }
  } finally {
    rmSync(all, { recursive: true, force: true });
  }
  writeFileSync(join(outdir, 'index.d.ts'), `/// <reference lib="es2020" />\nexport * from './types/${ENTRY}.js';\n`);
}
