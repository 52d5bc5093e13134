// The size of the requests that review real releases, as they reach a server, against the size of their diffs.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startModelServer } from '../../__tests__/support/model-server.js';
import { readChange } from '../../src/analyzers/model/pass.js';
import { readPatch } from '../../src/change/patch/read.js';
import { configSchema } from '../../src/config/schema.js';
import { openModelSession } from '../../src/llm/open-session.js';
import { redactFile } from '../../src/secrets/redact.js';
import { fetchPackage, type Package } from '../packages.js';

type Release = Omit<Package, 'version'> & { from: string; to: string; paths: string[] };

const RELEASES: Release[] = [
  { ecosystem: 'npm', name: 'fastify', from: '5.2.0', to: '5.3.0', paths: ['lib', 'types', 'fastify.js'] },
  { ecosystem: 'npm', name: 'express', from: '4.21.2', to: '5.0.0', paths: ['lib'] },
  { ecosystem: 'npm', name: 'eslint', from: '9.25.0', to: '9.26.0', paths: ['lib'] },
  { ecosystem: 'go', name: 'github.com/go-chi/chi/v5', from: 'v5.0.12', to: 'v5.2.1', paths: ['.'] },
];

function diffOf({ from, to, paths, ...pkg }: Release): Buffer {
  const folder = mkdtempSync(join(tmpdir(), 'ai-review-bench-'));
  try {
    for (const [side, version] of Object.entries({ a: from, b: to })) {
      const source = fetchPackage({ ...pkg, version });
      for (const path of paths) cpSync(join(source, path), join(folder, side, path), { recursive: true });
    }
    return spawnSync('git', ['diff', '--no-index', '--no-prefix', '--no-color', 'a', 'b'], { cwd: folder }).stdout;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function largestRequestBytes(diff: Buffer): Promise<{ bytes: number; calls: number; files: number }> {
  const files = await Promise.all(readPatch(diff, 'the release').map((file) => redactFile(file)));
  const mode = { asked: 'diff', used: 'diff', reason: null } as const;
  const surroundings = { mode, breakage: [], tools: [], excerptsFor: async () => [] };
  const brief = { files, surroundings, title: 'Release', description: '', policy: { files: [] } };
  let largest = { bytes: 0, calls: 0, files: files.length };
  for (const provider of ['openai', 'anthropic', 'openai-compatible']) {
    const server = await startModelServer();
    const config = configSchema.parse({ provider, model: 'any' });
    const access = { apiKey: 'no-real-key', baseUrl: server.url, env: {}, knownSecrets: [] };
    const session = openModelSession({ ...access, config, spent: { tokens: 0, dollars: 0 } });
    await readChange(session, { ...brief, otherPaths: [], guidance: [], earlier: [] });
    await server.close();
    const bytes = server.requests.reduce((total, request) => total + request.bytes, 0);
    if (bytes > largest.bytes) largest = { ...largest, bytes, calls: server.requests.length };
  }
  return largest;
}

const tokens = (bytes: number) => Math.round(bytes / 4).toLocaleString('en-US');

console.log('| Change | Files | Calls | Diff | Request | Ratio | 1.15 × diff + 2,000 |\n|---|---|---|---|---|---|---|');
for (const release of RELEASES) {
  const diff = diffOf(release);
  const { bytes, calls, files } = await largestRequestBytes(diff);
  const sizes = [
    tokens(diff.length),
    tokens(bytes),
    (bytes / diff.length).toFixed(2),
    tokens(1.15 * diff.length + 8000),
  ];
  console.log(`| ${release.name} ${release.from} to ${release.to} | ${[files, calls, ...sizes].join(' | ')} |`);
}
