// One line leaves an index file of `export *` lines, each of which has one user.
import { createRepository } from '../../__tests__/support/repository.js';
import { runCli } from '../../__tests__/support/run.js';

async function measure(size: number, env: Record<string, string>) {
  const numbers = Array.from({ length: size }, (_, index) => index);
  const index = (kept: number[]) => kept.map((number) => `export * from './part${number}';\n`).join('');
  const files = numbers.flatMap((number) => [
    [`lib/part${number}.ts`, `export const value${number} = ${number};\n`],
    [`app/user${number}.ts`, `import { value${number} } from '../lib';\nshow(value${number});\n`],
  ]);
  const repository = createRepository({ ...Object.fromEntries(files), 'lib/index.ts': index(numbers) });
  repository.commit({ 'lib/index.ts': index(numbers.slice(1)) });

  const args = ['review', '--base', 'HEAD~1', '--head', 'HEAD', '--mode', 'context', '--format', 'json'];
  const { findings, coverage } = JSON.parse((await runCli(args, { cwd: repository.dir, env })).stdout);
  if (findings.length !== 1 || coverage !== 'complete') throw new Error('The one broken import was not reported');
  return {};
}

export const cases = [{ name: 'Context mode on `export *` lines', size: 300, measure }];
