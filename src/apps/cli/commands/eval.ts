import { type Command, InvalidArgumentError, Option } from 'commander';
import { UserError } from '../../../core/errors.js';
import { count } from '../../../core/text.js';
import { renderJson } from '../../../render/json.js';
import { EXIT, type Io } from '../io.js';
import { addCommand, configSource } from '../options.js';

const DEFAULT_MAX_TOKENS = 1_000_000;

interface EvalOptions {
  regressions?: number;
  history?: number;
  grep?: string;
  cases?: string;
  config?: string;
  provider?: string;
  baseUrl?: string;
  model?: string[];
  mode?: string[];
  price?: string[];
  maxTokens: number;
  maxDollars?: number;
  results?: string;
  fresh: boolean;
  format: 'text' | 'json';
}

export function addEvalCommand(program: Command, io: Io): void {
  addCommand(
    program,
    'eval',
    'compare models and modes on bugs from your own history',
    'eval --regressions 30 --model openai,anthropic --mode diff,context',
    'eval --cases cases.yml --model openai:MODEL --price MODEL=2/8 --max-dollars 5',
  )
    .addOption(
      new Option('--regressions <n>', 'use N commits that later fixes name or blame, as they were made')
        .argParser(wholeNumber)
        .conflicts(['history', 'cases']),
    )
    .option('--history <n>', 'use the last N small bug fixes, each undone and as it was made', wholeNumber)
    .addOption(new Option('--grep <pattern>', 'a regular expression for the subjects of fixes').conflicts('cases'))
    .addOption(new Option('--cases <file>', 'use labelled changes from a YAML or JSON file').conflicts('history'))
    .option('--model <names>', 'PROVIDER:NAME, NAME, PROVIDER or none; repeat it or use commas', list)
    .option('--mode <modes>', 'diff, context or deep; repeat it or use commas', list)
    .option('--provider <name>', 'the provider of models that are named without one')
    .option('--base-url <url>', "the provider's endpoint; among several, that of openai-compatible")
    .option('--config <file>', 'read this config file instead of .ai-review.yml')
    .option('--price <model=in/out>', 'dollars per million input and output tokens (repeatable)', list)
    .option('--max-tokens <n>', 'stop when this run has spent so many tokens', wholeNumber, DEFAULT_MAX_TOKENS)
    .option('--max-dollars <amount>', 'stop when this run has spent so much; needs prices', dollars)
    .option('--results <file>', 'where finished reviews are kept (default: the cache folder)')
    .option('--fresh', 'review again instead of reusing kept results', false)
    .addOption(new Option('--format <format>', 'how to print the result').choices(['text', 'json']).default('text'))
    .action((options: EvalOptions) => runEval(options, program.version() ?? '', io));
}

async function runEval(options: EvalOptions, version: string, io: Io): Promise<void> {
  const source = sourceOf(options);
  const [{ evaluate }, { renderEvaluation }] = await Promise.all([
    import('../../eval/evaluate.js'),
    import('../../eval/table.js'),
  ]);
  const evaluation = await evaluate({
    cwd: io.cwd,
    env: io.env,
    source,
    configFile: (await configSource({ config: options.config }, io)).file,
    provider: options.provider,
    baseUrl: options.baseUrl,
    models: options.model ?? [],
    modes: options.mode ?? [],
    prices: options.price ?? [],
    cap: { tokens: options.maxTokens, dollars: options.maxDollars ?? Infinity },
    resultsFile: options.results,
    fresh: options.fresh,
    version,
    progress: io.progress,
  });
  io.print(options.format === 'json' ? renderJson(evaluation) : renderEvaluation(evaluation));
  const missing = evaluation.results.reduce((total, { notReviewed }) => total + notReviewed, 0);
  if (missing === 0) return;
  io.warn(
    `${count(missing, 'review')} did not finish. The same command${options.fresh ? ', without --fresh,' : ''} retries only those.`,
  );
  io.exitWith(EXIT.uncovered);
}

function sourceOf({ regressions, history, grep, cases }: EvalOptions) {
  if (cases !== undefined) return { casesFile: cases };
  if (regressions !== undefined) return { regressions, grep };
  if (history !== undefined) return { history, grep };
  throw new UserError(
    'Say what to review: --regressions 30 for changes that shipped a bug, --history 30 for fixes undone, or --cases FILE.',
  );
}

function list(typed: string, earlier: string[] = []): string[] {
  return [...earlier, ...typed.split(',').map((item) => item.trim())].filter(Boolean);
}

function wholeNumber(typed: string): number {
  if (!/^[1-9][\d_]*$/.test(typed)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(typed.replaceAll('_', ''));
}

function dollars(typed: string): number {
  if (!/^\d*\.?\d+$/.test(typed)) throw new InvalidArgumentError('Give a number of dollars, such as 2.50.');
  return Number(typed);
}
