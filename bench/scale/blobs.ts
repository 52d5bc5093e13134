// Encoded data in a change, and the tokens that it costs.
import { createHash } from 'node:crypto';
import { startModelServer } from '../../__tests__/support/model-server.js';
import { createRepository } from '../../__tests__/support/repository.js';
import { runCli } from '../../__tests__/support/run.js';
import { likelyTokens } from '../../src/llm/budget.js';

function base64(length: number, seed: string): string {
  return createHash('shake256', { outputLength: Math.round(length * 0.75) })
    .update(seed)
    .digest('base64');
}

function notebook(size: number) {
  const cells = ['sales', 'costs', 'margin'].map((name) => ({
    cell_type: 'code',
    outputs: [{ output_type: 'display_data', data: { 'image/png': base64(size / 3, name) } }],
    source: [`plot(${name})`],
  }));
  return { 'report.ipynb': JSON.stringify({ cells, nbformat: 4 }, null, 1) };
}

function script(size: number) {
  return {
    'src/plot.js': `const wasm = '${base64(size, 'wasm')}';\n\nexport const draw = () => plot(margin, wasm);\n`,
  };
}

const reviewing =
  (filesOf: (size: number) => Record<string, string>) => async (size: number, env: Record<string, string>) => {
    const repository = createRepository({ 'README.md': 'A shop\n' });
    repository.commit(filesOf(size));
    const server = await startModelServer();
    const model = ['--provider', 'openai-compatible', '--model', 'any', '--base-url', server.url];
    await runCli(['review', '--base', 'HEAD~1', ...model], { cwd: repository.dir, env });
    await server.close();
    if (!server.requests.some(({ prompt }) => prompt.includes('plot(margin')))
      throw new Error('The code was not shown');
    return { tokens: likelyTokens(server.requests.reduce((sum, { bytes }) => sum + bytes, 0)) };
  };

export const cases = [
  { name: 'Bytes of plots in a notebook', size: 100_000, measure: reviewing(notebook) },
  { name: 'Bytes of base64 in a script', size: 100_000, measure: reviewing(script) },
];
