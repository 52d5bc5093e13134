import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export function createTestFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'ai-review-tests-'));
  process.env.TEST_FOLDER = folder;
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Tests run a fresh bundle of the source, since the committed one may be older. */
export default async function setUp() {
  const folder = createTestFolder();
  const { build } = await import('esbuild');
  const zod = fileURLToPath(import.meta.resolve('zod'));
  await build({
    entryPoints: [zod],
    outfile: join(folder, 'zod.mjs'),
    bundle: true,
    minifyWhitespace: true,
    format: 'esm',
  });
  if (process.env.AI_REVIEW_DIST) return;
  process.env.AI_REVIEW_DIST = join(folder, 'dist');
  const script = fileURLToPath(new URL('../../scripts/bundle.mjs', import.meta.url));
  execFileSync(process.execPath, [script, process.env.AI_REVIEW_DIST, '--quick'], { stdio: 'inherit' });
}
