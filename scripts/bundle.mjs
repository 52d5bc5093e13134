// Builds dist/, or the folder given as the first argument. --quick compresses the grammars less, which suits tests.
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { brotliCompressSync, constants } from 'node:zlib';
import { build } from 'esbuild';
import { writeDeclarations } from './declarations.mjs';
import { licenceNotices } from './licences.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const { values, positionals } = parseArgs({ options: { quick: { type: 'boolean' } }, allowPositionals: true });
const outdir = resolve(positionals[0] ?? join(root, 'dist'));
const quality = values.quick ? 4 : constants.BROTLI_MAX_QUALITY;
const cache = join(root, 'node_modules/.cache/ai-review');

/** The parser's runtime, and every grammar that a language pack names. */
function wasmFiles() {
  const languages = join(root, 'src/languages');
  const packs = readdirSync(languages, { recursive: true }).filter((path) => basename(path) === 'pack.ts');
  const named = packs.flatMap(
    (path) => readFileSync(join(languages, path), 'utf8').match(/(?<=')\S+\.wasm(?=')/g) ?? [],
  );
  return ['web-tree-sitter/web-tree-sitter.wasm', ...named];
}

/** The path of a compressed copy. Making one takes seconds, so it is kept for the next build. */
function compressed(file) {
  const bytes = readFileSync(join(root, 'node_modules', file));
  const path = join(cache, `${createHash('sha256').update(bytes).digest('hex')}${values.quick ? '.quick' : ''}.br`);
  if (!existsSync(path)) {
    mkdirSync(cache, { recursive: true });
    writeFileSync(
      `${path}.${process.pid}`,
      brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: quality } }),
    );
    renameSync(`${path}.${process.pid}`, path);
  }
  return path;
}

// Chunk names are hashed, so old ones would pile up.
rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: { cli: 'src/apps/cli/main.ts', action: 'src/apps/action/main.ts', index: 'src/apps/library/main.ts' },
  outdir,
  bundle: true,
  splitting: true,
  inject: ['scripts/shared-chunk.js'],
  minify: true,
  metafile: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Its default entry is UMD, whose require() calls esbuild cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  define: { BUNDLED: 'true' },
  // CommonJS dependencies call require() for Node's own modules.
  banner: { js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);" },
});
for (const file of wasmFiles()) copyFileSync(compressed(file), join(outdir, `${basename(file)}.br`));
const code = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
const shipped = [...code, ...wasmFiles().map((file) => `node_modules/${file}`)];
writeFileSync(join(outdir, 'licenses.txt'), licenceNotices(root, shipped));
writeDeclarations(root, outdir);
writeFileSync(join(outdir, 'package.json'), '{ "type": "module" }\n');
