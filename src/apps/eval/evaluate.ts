import { join, resolve } from 'node:path';
import { openWorkingTree } from '../../change/working-tree.js';
import type { ConfigRequest } from '../../config/load.js';
import { applyOverrides } from '../../config/overrides.js';
import type { Config } from '../../config/schema.js';
import { unique } from '../../core/collections.js';
import type { Environment } from '../../core/fetch.js';
import { count } from '../../core/text.js';
import { cacheDirFor, loadSettings } from '../../review/setup.js';
import type { CaseSet, EvalCase } from './case.js';
import { type Choices, type Contender, contendersFor, hasPrice, nameOf } from './contenders.js';
import { findHistoryCases } from './history.js';
import { readLabelledCases } from './labelled.js';
import { findRegressionCases } from './regressions.js';
import { openResults } from './results.js';
import { type EvalSpending, Reviewer } from './reviewer.js';
import { type Outcome, type Score, scoreOf } from './score.js';

interface EvalRequest extends Choices {
  cwd: string;
  env: Environment;
  source: { regressions: number; grep?: string } | { history: number; grep?: string } | { casesFile: string };
  configFile?: ConfigRequest['file'];
  provider?: string;
  baseUrl?: string;
  cap: EvalSpending;
  resultsFile?: string;
  fresh: boolean;
  version: string;
  progress(line: string): void;
}

/** The public result of an evaluation: `--format json`. */
export interface Evaluation {
  version: 1;
  source: string;
  bugs: number;
  goodChanges: number;
  results: Score[];
  /** What this run spent, failed reviews included and saved ones not. Dollars are null unless every price is known. */
  spent: { tokens: number; dollars: number | null };
}

/** Reviews every case with every model in every mode, under today's config. */
export async function evaluate(request: EvalRequest): Promise<Evaluation> {
  const { cwd, env, cap, version } = request;
  const { root, tree } = await openWorkingTree(request);
  const settings = await loadSettings({ trusted: tree, file: request.configFile, overrides: {} });
  const contenders = contendersFor(settings.config, request.provider, request);
  // Old commits must not push the snapshots of today's code out of the index.
  const cacheDir = join(cacheDirFor(env, root), 'eval');
  const results = await openResults(resolve(cwd, request.resultsFile ?? join(cacheDir, 'results.jsonl')), request);
  const served = providerAtBaseUrl(
    contenders,
    applyOverrides(settings.config, { provider: request.provider }).provider,
  );
  const accessFor = ({ config }: Contender) => ({
    env,
    baseUrl: config.provider === served ? request.baseUrl : undefined,
  });
  const reviewer = new Reviewer({ settings, accessFor, cap, results, cwd, version });
  for (const contender of contenders) await reviewer.check(contender);

  request.progress('Finding changes to review');
  const set = await findCases(request, settings.config);
  const scores = await reviewAll(set.cases, contenders, reviewer, request.progress).finally(set.close);
  return {
    version: 1,
    source: set.source,
    bugs: set.cases.flatMap(({ bugs }) => bugs).length,
    goodChanges: set.cases.filter(({ bugs }) => bugs.length === 0).length,
    results: scores,
    spent: { tokens: reviewer.spent.tokens, dollars: contenders.every(hasPrice) ? reviewer.spent.dollars : null },
  };
}

function findCases({ cwd, env, source }: EvalRequest, config: Config): Promise<CaseSet> {
  if ('casesFile' in source) return readLabelledCases(source.casesFile, { cwd, env });
  const options = { cwd, env, config, grep: source.grep };
  return 'history' in source
    ? findHistoryCases({ ...options, limit: source.history })
    : findRegressionCases({ ...options, limit: source.regressions });
}

/** One URL serves one provider, and must not be sent another's key. */
function providerAtBaseUrl(contenders: Contender[], named: string): string | undefined {
  const providers = unique(contenders.map(({ config }) => config.provider)).filter((provider) => provider !== 'none');
  if (providers.length === 1) return providers[0];
  return providers.includes('openai-compatible') ? 'openai-compatible' : named;
}

/** Change by change, so that a cap leaves every contender with the same changes, give or take one. */
async function reviewAll(
  cases: EvalCase[],
  contenders: Contender[],
  reviewer: Reviewer,
  progress: (line: string) => void,
) {
  const columns = contenders.map((contender) => ({ contender, outcomes: [] as Outcome[] }));
  for (const [index, evalCase] of cases.entries()) {
    const change = await evalCase.open();
    try {
      for (const { contender, outcomes } of columns) {
        const spent = count(reviewer.spent.tokens, 'token');
        progress(`${index + 1}/${cases.length}, ${spent} spent: ${nameOf(contender)} on ${evalCase.name}`);
        outcomes.push({ evalCase, ...(await reviewer.review(change, contender)) });
      }
    } finally {
      await change.close();
    }
  }
  return columns.map(({ contender, outcomes }) => scoreOf(contender, outcomes));
}
