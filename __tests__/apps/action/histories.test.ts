// Plays random pull request histories against the engine in this process, over the stand-ins' real HTTP and git.
import { afterEach, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { connectHost } from '../../../src/hosts/registry.js';
import { reviewPullRequest } from '../../../src/pull-request/review-pull-request.js';
import { cleanEnv } from '../../support/repository.js';
import { ALL_PERMISSIONS, answer, closeScenarios, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);

const PROBLEMS = [
  {
    bad: 'const mean = total / items.length;',
    good: 'const mean = items.length ? total / items.length : 0;',
    wordings: [
      'Dividing total by items.length gives NaN for an empty list',
      'An empty items list makes the mean NaN when total is divided',
    ],
  },
  {
    bad: 'const owner = accounts[userId].owner;',
    good: 'const owner = accounts[userId]?.owner;',
    wordings: [
      'An unknown userId crashes the owner lookup in accounts',
      'Reading owner throws when accounts lacks the userId',
    ],
  },
  { bad: 'const parsed = eval(request.body);', good: 'const parsed = JSON.parse(request.body);' },
  {
    bad: 'db.query("SELECT * FROM users WHERE id = " + id);',
    good: 'db.query("SELECT * FROM users WHERE id = ?", [id]);',
  },
];

const ACTS = [
  'edit',
  'move',
  'rename',
  'rebase',
  'fix',
  'relapse',
  'reword',
  'dismiss',
  'outage',
  'kill',
  'lose summary',
  'overlap',
];
const step = fc.record({
  act: fc.constantFrom(...ACTS),
  problem: fc.nat(PROBLEMS.length - 1),
  amount: fc.integer({ min: 1, max: 4 }),
});

async function play(steps) {
  // Two problems to a file, the model's and a rule's.
  const files = [0, 1].map((index) => ({ path: `src/part-${index}.js`, padding: 0, edits: 0 }));
  const problems = PROBLEMS.map((problem, index) => ({
    ...problem,
    file: files[index % 2],
    present: true,
    dismissed: false,
    id: '',
  }));
  const linesOf = (file) => [
    ...Array.from({ length: file.padding }, (_, index) => `const padding${index} = ${index};`),
    ...problems
      .filter((problem) => problem.file === file)
      .flatMap((problem) => ['{', problem.present ? problem.bad : problem.good, '}']),
    `export const edits = ${file.edits};`,
  ];
  const contents = () => Object.fromEntries(files.map((file) => [file.path, `${linesOf(file).join('\n')}\n`]));

  let [wording, isDown] = [0, false];
  const script = ({ prompt }) => {
    if (isDown) return { status: 401, body: { error: { message: 'Down for the test' } } };
    const seen = problems.filter(({ wordings, bad }) => wordings && prompt.includes(bad));
    return answer(
      seen.map(({ file, bad, wordings }) => ({
        path: file.path,
        line: linesOf(file).indexOf(bad) + 1,
        severity: 'major',
        category: 'bug',
        title: wordings[wording % 2],
        quote: bad,
        failure: `A new customer opens the page. ${wordings[wording % 2]}, so the request ends in an error.`,
      })),
    );
  };
  const { github, model, pull, push, repository, summaries } = await scenario({ head: contents(), script });
  const token = github.token(ALL_PERMISSIONS);
  const env = { ...cleanEnv, ...github.env };
  const review = async () =>
    reviewPullRequest({
      host: await connectHost('github', { env, token, repository: 'acme/shop' }),
      number: pull.number,
      instance: '',
      access: { env, apiKey: 'a-key-for-the-tests', baseUrl: model.url },
      config: { overrides: { provider: 'openai' } },
      workspace: repository.dir,
      warn() {},
    });
  const threadOf = ({ id }) => pull.threads.filter(({ comments }) => comments[0].body.includes(id));
  const edit = (file) => {
    file.edits++;
    push(contents());
  };

  /** After this many writes the run can do nothing more, as if it had been killed. */
  async function dieAfter(writes) {
    let isDead = false;
    const stopCounting = github.afterWrite(writes, () => {
      isDead = true;
    });
    const stopRefusing = github.intercept(() => (isDead ? { status: 401 } : undefined));
    await review().catch((error) => expect(error.kind).toBe('unauthorized'));
    stopCounting();
    stopRefusing();
  }

  async function settle() {
    const { report } = await review();
    for (const problem of problems) {
      problem.id ||= report.findings.find(
        ({ path, line }) => path === problem.file.path && linesOf(problem.file)[line - 1] === problem.bad,
      ).id;
      const { status } = report.findings.find(({ id }) => id === problem.id);
      expect(threadOf(problem)).toHaveLength(1);
      if (problem.dismissed) expect(status).toBe('dismissed');
      else if (problem.present && !(isDown && problem.wasFixed)) expect(status).toBe('open');
      else if (!problem.present && !isDown) expect(status).toBe('fixed');
      problem.wasFixed = status === 'fixed';
    }
    expect(report.findings).toHaveLength(problems.length);
    expect(pull.threads).toHaveLength(problems.length);
    expect(summaries()).toHaveLength(1);
    expect(pull.verdict() === 'CHANGES_REQUESTED').toBe(report.findings.some(({ blocking }) => blocking));

    const [writes, calls] = [github.writes().length, model.requests.length];
    await review();
    expect(github.writes().slice(writes)).toEqual([]);
    if (!isDown) expect(model.requests).toHaveLength(calls);
  }

  await settle();
  for (const [index, { act, amount, problem: chosen }] of steps.entries()) {
    const problem = problems[chosen];
    const { file } = problem;
    isDown = act === 'outage';
    if (act === 'reword') wording++;
    if (act === 'move') file.padding += amount * 10;
    if (act === 'fix' || act === 'relapse') problem.present = act === 'relapse';
    if (act === 'kill' || act === 'overlap' || (act === 'outage' && amount > 2)) problem.present = !problem.present;
    if (act === 'rename') {
      repository.write({ [file.path]: null });
      file.path = `src/renamed-${index}.js`;
    }
    if (act === 'dismiss' && problem.present && !problem.wasFixed) {
      problem.dismissed = true;
      pull.reply('maintainer', threadOf(problem)[0], '/ai-review dismiss it cannot happen');
    } else if (act === 'rebase') {
      repository.git('checkout', '--quiet', 'main');
      repository.commit({ [`docs/page-${index}.md`]: 'Text.\n' });
      repository.git('rebase', '--quiet', 'main', 'feature');
    } else if (act === 'lose summary') github.deleteComment(summaries()[0]);
    else edit(file);
    if (act === 'kill') await dieAfter(amount);
    if (act === 'overlap') await Promise.all([review(), review()]);
    await settle();
  }
}

test('every history keeps one thread a problem, loses no blocker, and comes to rest', async () => {
  const histories = fc.array(step, { minLength: 10, maxLength: 10 });
  const numRuns = Number(process.env.HISTORIES ?? 8);
  await fc.assert(
    fc.asyncProperty(histories, (steps) => play(steps).finally(closeScenarios)),
    { seed: 20_261_225, numRuns, endOnFailure: true },
  );
}, 1_800_000);
