import { historyOf } from '../../src/review/history.js';
import { runReview } from '../../src/review/review.js';
import { setUpRun } from '../../src/review/setup.js';
import { stateSchema } from '../../src/review/state-schema.js';
import { addedFile, makeChange, makeConfig, makeTree } from '../support/builders.js';
import { startModelServer } from '../support/model-server.js';
import { temporaryFolder } from '../support/repository.js';

/** A change that adds these files. It starts no process. */
export function adding(files) {
  const added = Object.entries(files).map(([path, text]) => addedFile(path, text));
  return makeChange(added, { before: makeTree(), after: makeTree(files) });
}

/** A log of the tool `scanner`, with a result of its rule `risky` at each `[path, line]`. */
export function scannerLog(places, { crashed = false } = {}) {
  const results = places.map(([uri, startLine]) => ({
    ruleId: 'risky',
    message: { text: 'This call is risky' },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine } } }],
  }));
  const run = { tool: { driver: { name: 'scanner' } }, results, invocations: [{ executionSuccessful: !crashed }] };
  return { name: 'scanner.sarif', bytes: Buffer.from(JSON.stringify({ version: '2.1.0', runs: [run] })) };
}

/** The engine over the pushes of one pull request, with no host: it keeps between runs what a host would. */
export async function openPushes({ script, config: settings = {}, isFork = false } = {}) {
  const model = script && (await startModelServer(script));
  const root = temporaryFolder();
  const history = { ...historyOf(), dismissals: [], texts: new Map(), replies: new Map() };

  async function review(change, { sarif = [], config: edits = {}, isKilled = false } = {}) {
    const config = makeConfig({
      provider: model ? 'openai' : 'none',
      rules: { scanner: 'major' },
      ...settings,
      ...edits,
    });
    const run = await setUpRun({
      change,
      settings: { config, paths: ['.ai-review.yml'] },
      access: { env: { AI_REVIEW_CACHE_DIR: root }, apiKey: 'a-key-for-the-tests', baseUrl: model?.url },
      repository: 'acme/shop',
      imports: { logs: sarif, root },
    });
    const pullRequest = { author: 'author', isFork };
    const { report, state } = await runReview(run, { title: 'A change', description: '', pullRequest, history });
    await change.close();
    if (isKilled) return report;
    history.state = stateSchema.parse(JSON.parse(JSON.stringify(state)));
    for (const { id, body, failure, fix } of report.findings) history.texts.set(id, { body, failure, fix });
    return report;
  }

  return {
    model,
    history,
    review,
    dismiss: (id) => history.dismissals.push({ id, by: 'maintainer', note: 'it is safe', how: 'command' }),
    close: async () => model?.close(),
  };
}
