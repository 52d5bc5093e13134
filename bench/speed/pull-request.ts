import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { answer, closeScenarios, scenario } from '../../__tests__/support/scenario.js';
import { fetchPackage } from '../packages.js';
import { filesOf } from './files.js';
import { median } from './measure.js';

const REQUEST_MS = 100;
const MODEL_MS = 2000;
const ROUNDS = 5;

const fastify = (version: string) => {
  const folder = fetchPackage({ ecosystem: 'npm', name: 'fastify', version });
  return {
    ...filesOf(folder, 'lib'),
    ...filesOf(folder, 'types'),
    'fastify.js': readFileSync(join(folder, 'fastify.js')),
  };
};

/** One finding, so that a review is posted as well as the summary. */
function findingIn(diff: string) {
  const quote = /^\+( +(?:if|const) .*)$/m.exec(diff)?.[1];
  const text = {
    title: 'A missing option is not handled',
    body: 'Without that option this line throws. Check for it first.',
  };
  return { path: 'fastify.js', line: 1, severity: 'minor', category: 'bug', quote, ...text };
}

async function reviewOnce() {
  const [base, head] = [fastify('5.2.0'), fastify('5.3.0')];
  const removed = Object.fromEntries(
    Object.keys(base)
      .map((path) => [path, null])
      .filter(([path]) => !(`${path}` in head)),
  );
  const { begin, run, model, repository, pull } = await scenario({
    base,
    head: { ...removed, ...head },
    script: () => answer(),
    settings: { latency: REQUEST_MS },
  });
  const finding = findingIn(repository.git('diff', 'main', 'feature', '--', 'fastify.js'));
  model.script = () => sleep(MODEL_MS, answer([finding]));

  const started = performance.now();
  // In a new process, as on a runner.
  const first = await begin().result;
  const ms = performance.now() - started;
  if (pull.threads.length === 0) throw new Error(`The review posted no comment:\n${first.stdout}`);
  const diffBytes = Buffer.byteLength(repository.git('diff', 'main', 'feature'));

  repository.git('checkout', '--quiet', 'main');
  repository.commit({ 'docs/other.md': 'Another change.\n' });
  repository.git('rebase', '--quiet', 'main', 'feature');
  const rebased = await run();
  await closeScenarios();
  return { ms, first, rebased, diffBytes };
}

export async function pullRequestRows(nodeMs: number): Promise<string[][]> {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await reviewOnce());
  const [{ first, rebased, diffBytes }] = rounds;
  const tokens = (calls: { bytes: number }[]) => Math.round(calls.reduce((sum, call) => sum + call.bytes, 0) / 4);
  const [ms, floor] = [median(rounds.map((round) => round.ms)), nodeMs + MODEL_MS + 3 * REQUEST_MS];
  const sent = tokens(first.calls);
  return [
    [
      `First review, ${first.report.files.length} files`,
      `${(ms / 1000).toFixed(2)} s, ${(ms / floor).toFixed(2)} × the floor`,
      '1.4 ×',
    ],
    ['API requests', `${first.requests.length} to GitHub, ${first.calls.length} to the model`, '6'],
    ['Tokens', `${sent}, ${((sent * 4) / diffBytes).toFixed(2)} × the diff`, '2 ×'],
    ['Tokens after a rebase', `${tokens(rebased.calls)}, with ${rebased.writes.length} writes`, '0'],
  ];
}
