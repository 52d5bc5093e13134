// Builds dist/, or the folder given as the first argument.
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = resolve(process.argv[2] ?? join(root, 'dist'));
const grammars = ['javascript', 'typescript', 'tsx', 'python', 'go', 'java'];
const wasmFiles = [
  'web-tree-sitter/web-tree-sitter.wasm',
  ...grammars.map((name) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
];

// Chunk names are hashed, so old ones would pile up.
rmSync(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: { cli: 'src/apps/cli/main.ts', action: 'src/apps/action/main.ts' },
  outdir,
  bundle: true,
  splitting: true,
  inject: ['scripts/shared-chunk.js'],
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Its default entry is UMD, whose require() calls esbuild cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  define: { BUNDLED: 'true' },
  // CommonJS dependencies call require() for Node's own modules.
  banner: { js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);" },
});
for (const file of wasmFiles) copyFileSync(join(root, 'node_modules', file), join(outdir, basename(file)));
writeFileSync(join(outdir, 'package.json'), '{ "type": "module" }\n');
