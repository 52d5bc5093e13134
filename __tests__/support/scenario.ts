import { existsSync, readFileSync } from 'node:fs';
import { startGitHub } from './github/index.js';
import { startModelServer } from './model-server.js';
import { createRepository } from './repository.js';
import { runBundle, start } from './run.js';

export const EVAL = 'export function run(input) {\n  return eval(input);\n}\n';
export const SAFE = 'export function run(input) {\n  return JSON.parse(input);\n}\n';
export const BUGGY =
  'export function average(items) {\n  const total = sum(items);\n  return total / items.length;\n}\n';
export const MENDED = BUGGY.replace('total / items.length', 'items.length === 0 ? 0 : total / items.length');

/** A well-grounded blocker in BUGGY, saved as src/average.js. */
export const claim = (fields = {}) => ({
  path: 'src/average.js',
  line: 3,
  severity: 'major',
  category: 'bug',
  title: 'The average of an empty list is NaN',
  body: 'Dividing by the length of an empty list gives NaN, which reaches the invoice. Return 0 for no items.',
  quote: 'return total / items.length;',
  failure: 'average([]) divides 0 by 0 and the invoice shows NaN.',
  ...fields,
});

export const answer = (findings: object[] = [], fields = {}) => ({
  answer: {
    summary: 'Adds a helper.',
    recommendation: findings.length ? 'comment' : 'approve',
    overallScore: 9,
    findings,
    ...fields,
  },
});

/** A model that finds the bug in BUGGY wherever it is shown, and approves anything else. */
export const carefulModel = ({ prompt }) => answer(/\+.*return total \/ items\.length;/.test(prompt) ? [claim()] : []);

export const ALL_PERMISSIONS = {
  contents: 'write',
  'pull-requests': 'write',
  issues: 'write',
  checks: 'write',
  actions: 'write',
};

const open: { close(): Promise<unknown> }[] = [];

/** For afterEach. It fails the test if a request departed from GitHub's schemas. */
export const closeScenarios = () => Promise.all(open.splice(0).map((server) => server.close()));

/** A pull request from `feature` into `main`, with `maintainer` and `author` as people with write access. */
export async function scenario({ base = {}, head = {}, config, script, settings, bundle, pull: pullOptions = {} }) {
  const repository = createRepository({
    'README.md': '# Shop\n',
    ...(config && { '.ai-review.yml': config }),
    ...base,
  });
  repository.git('checkout', '--quiet', '-b', 'feature');
  repository.commit(head);
  const openPull = (github) => github.openPullRequest({ head: 'feature', ...pullOptions });
  return scenarioIn(repository, openPull, { script, settings, bundle });
}

/** The same, around a repository that exists and the pull request that `openPull` gives. */
export async function scenarioIn(repository, openPull, { script, settings = {}, bundle }) {
  const github = await startGitHub(repository, { actionsMayApprove: true, ...settings });
  const model = await startModelServer(script);
  open.push(github, model);
  const pull = openPull(github);
  const maintainerToken = github.addPerson('maintainer');
  if (!pull.state.fork) github.addPerson('author');

  function launch(starter, { event = 'pull_request', inputs = {}, env = {}, permissions, ...options } = {}) {
    const run = options.replay ?? github.event(event, { pull, ...options });
    const modelInputs = script && { provider: 'openai', 'api-key': 'a-key-for-the-tests', 'base-url': model.url };
    const given = { 'github-token': github.token(permissions), ...modelInputs, ...inputs };
    const variables = Object.entries(given).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value]);
    const [requestsBefore, callsBefore] = [github.requests.length, model.requests.length];
    const { child, finished } = starter('action.js', [], {
      bundle,
      env: { ...run.env, ...Object.fromEntries(variables), ...env },
    });
    const result = finished.then((ended) => {
      const pairs = readFileSync(run.env.GITHUB_OUTPUT, 'utf8').matchAll(/^(.+)<<(.+)\n(.*)\n\2$/gm);
      const outputs = Object.fromEntries([...pairs].map(([, name, , value]) => [name, value]));
      const requests = github.requests.slice(requestsBefore);
      const reportPath = outputs['report-path'];
      return {
        ...ended,
        outputs,
        token: given['github-token'],
        env: run.env,
        report: reportPath && existsSync(reportPath) ? JSON.parse(readFileSync(reportPath, 'utf8')) : undefined,
        jobSummary: readFileSync(run.env.GITHUB_STEP_SUMMARY, 'utf8'),
        requests: requests.filter(({ operation }) => operation !== 'git'),
        writes: requests.filter(({ tookEffect }) => tookEffect).map(({ operation }) => operation),
        calls: model.requests.slice(callsBefore),
      };
    });
    return { child, result };
  }
  const run = (options = {}) => launch((...how) => ({ finished: runBundle(...how) }), options).result;
  const botComments = () => pull.comments.filter(({ author }) => author.endsWith('[bot]'));
  const isSummary = ({ body }) => body.includes('<!-- ai-review:summary');

  return {
    repository,
    github,
    model,
    pull,
    maintainerToken,
    /** Like `run`, in a process of its own that the test may kill. */
    begin: (options = {}) => launch(start, options),
    run,
    push: (files) => repository.commit(files),
    summaries: () => botComments().filter(isSummary),
    summary: () => botComments().find(isSummary)?.body,
    replies: () =>
      botComments()
        .filter((comment) => !isSummary(comment))
        .map(({ body }) => body),
    /** Somebody comments, in a thread if one is given, and the commands workflow runs. */
    command(login, text, { thread, ...options } = {}) {
      const comment = thread ? pull.reply(login, thread, text) : pull.comment(login, text);
      const event = thread ? 'pull_request_review_comment' : 'issue_comment';
      const names = { workflow: 'AI Code Review commands', job: 'ai-review-commands' };
      return run({ event, comment, permissions: ALL_PERMISSIONS, ...names, ...options }).then((result) => ({
        ...result,
        comment,
      }));
    },
  };
}
