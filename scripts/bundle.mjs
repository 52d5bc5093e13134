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
import { basename, join, relative, resolve, sep } from 'node:path';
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
const entryPoints = {
  cli: 'src/apps/cli/main.ts',
  action: 'src/apps/action/main.ts',
  index: 'src/apps/library/main.ts',
};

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

/** Each file in scripts/chunks, with the entry points that import it. */
const CHUNKS = {
  // The command line has no use for a host's code.
  start: /^src\/(apps\/action|hosts|pull-request)\//,
  // The Action's first requests go out without the engine, which loads while they are awaited.
  engine: /^(?!src\/(apps\/action\/(main|context)\.|hosts\/))/,
  model: /^src\/(llm|providers|analyzers\/model|review\/(model\/consult|preview)|apps\/cli\/doctor)\b/,
};

/**
 * esbuild makes a chunk for each set of entry points that share code. Here our entry points, lazy ones included, first
 * import whole groups of code, so that a group is one chunk instead of dozens, each of which costs a load. esbuild's
 * `inject` would reach CommonJS packages too, and then wrap every module in a function, which V8 parses twice.
 */
const sharedChunk = {
  name: 'shared-chunk',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      ['entry-point', 'dynamic-import'].includes(kind) && !resolveDir.includes('node_modules')
        ? { path: relative(root, join(resolveDir, path)).replaceAll(sep, '/'), namespace: 'entry' }
        : undefined,
    );
    bundler.onLoad({ filter: /^/, namespace: 'entry' }, ({ path }) => {
      const shebang = path === entryPoints.cli ? '#!/usr/bin/env node\n' : '';
      const chunks = Object.keys(CHUNKS).filter((name) => CHUNKS[name].test(path));
      const imports = chunks.map((name) => `import './scripts/chunks/${name}.js';`).join('');
      return { contents: `${shebang}${imports} export * from './${path}';`, resolveDir: root };
    });
  },
};

/** The Actions toolkit does not declare that its unused parts can go, and they would load 400 KB of HTTP client. */
const onlyUsedToolkit = {
  name: 'only-used-toolkit',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/[\w-]+\.js$/ }, ({ path, resolveDir }) =>
      /@actions.(core|github).lib$/.test(resolveDir) ? { path: join(resolveDir, path), sideEffects: false } : undefined,
    );
  },
};

/** esbuild leaves regular expressions as they are written, and one letter beyond ASCII makes a whole file load slower. */
function inAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

// Chunk names are hashed, so old ones would pile up.
rmSync(outdir, { recursive: true, force: true });
const { metafile, outputFiles } = await build({
  absWorkingDir: root,
  entryPoints,
  outdir,
  bundle: true,
  splitting: true,
  plugins: [sharedChunk, onlyUsedToolkit],
  minify: true,
  metafile: true,
  write: false,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Its default entry is UMD, whose require() calls esbuild cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  define: {
    BUNDLED: 'true',
    // Most schemas check one value in a run, so compiling them costs more than it saves. `z.config` would also change
    // the zod of a program that uses us as a library.
    'globalThis.__zod_globalConfig': '__zod',
  },
  // CommonJS dependencies call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url),__zod={jitless:true};",
  },
});
mkdirSync(outdir, { recursive: true });
for (const { path, text } of outputFiles)
  writeFileSync(path, inAscii(text), { mode: text.startsWith('#!') ? 0o777 : 0o666 });
for (const file of wasmFiles()) copyFileSync(compressed(file), join(outdir, `${basename(file)}.br`));
const code = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
const shipped = [...code, ...wasmFiles().map((file) => `node_modules/${file}`)];
writeFileSync(join(outdir, 'licenses.txt'), licenceNotices(root, shipped));
writeDeclarations(root, outdir);
writeFileSync(join(outdir, 'package.json'), '{ "type": "module" }\n');
