import type { LocalChange } from '../../change/local.js';
import type { LoadedConfig } from '../../config/load.js';
import { UserError } from '../../core/errors.js';
import type { Report } from '../../core/report.js';
import { digest } from '../../core/text.js';
import { reviewChange } from '../../index.js';
import { connectModel, type ModelAccess } from '../../review/setup.js';
import { type Contender, dollarsFor, hasPrice } from './contenders.js';
import type { Result, ResultStore } from './results.js';

/** After this many in a row, a contender's other changes would only fail slowly too. */
const MAX_FAILURES = 3;
const CAP_REACHED = 'The spending cap was reached. Run the same command again to go on.';

export interface EvalSpending {
  tokens: number;
  dollars: number;
}

interface ReviewerOptions {
  settings: LoadedConfig;
  accessFor(contender: Contender): ModelAccess;
  /** For this run. Dollars are Infinity without a dollar cap. */
  cap: EvalSpending;
  results: ResultStore;
  cwd: string;
  /** Of ai-review: another version's results are not reused. */
  version: string;
}

/** Reviews changes within one spending cap, and pays for no review twice. */
export class Reviewer {
  readonly spent: EvalSpending = { tokens: 0, dollars: 0 };
  private readonly failures = new Map<Contender, number>();
  private isCapped = false;

  constructor(private readonly options: ReviewerOptions) {}

  /** Finds a missing key or price before anything is spent. */
  async check(contender: Contender): Promise<void> {
    const session = await connectModel(contender.config, this.options.accessFor(contender));
    if (session?.missing) throw new UserError(`${contender.model} cannot be evaluated. ${session.missing}`);
    if (!hasPrice(contender) && this.options.cap.dollars !== Infinity) {
      throw new UserError(`--max-dollars needs every model's price. Add --price ${contender.model}=IN/OUT.`);
    }
  }

  async review(change: LocalChange, contender: Contender): Promise<{ result: Result } | { notReviewed: string }> {
    const key = this.keyOf(change, contender);
    const saved = this.options.results.get(key);
    if (saved) return { result: saved };
    const failures = this.failures.get(contender) ?? 0;
    if (failures >= MAX_FAILURES) return { notReviewed: `Given up after ${MAX_FAILURES} failures in a row.` };
    if (this.isCapped && contender.config.provider !== 'none') return { notReviewed: CAP_REACHED };

    const started = performance.now();
    const { report, metCap } = await this.pay(change, contender);
    if (metCap) {
      this.isCapped = true;
      return { notReviewed: CAP_REACHED };
    }
    this.failures.set(contender, report.coverage === 'failed' ? failures + 1 : 0);
    if (report.coverage !== 'complete') return { notReviewed: report.gaps.join(' ') };
    const result = { key, ...summarise(report), seconds: Math.round(performance.now() - started) / 1000 };
    await this.options.results.add(result);
    return { result };
  }

  private async pay(change: LocalChange, contender: Contender): Promise<{ report: Report; metCap: boolean }> {
    const { settings, cap, cwd, accessFor } = this.options;
    const { budget } = contender.config;
    const tokensLeft = cap.tokens - this.spent.tokens;
    const maxTokensPerPr = Math.min(budget.maxTokensPerPr, tokensLeft);
    const maxDollarsPerPr = cap.dollars === Infinity ? undefined : cap.dollars - this.spent.dollars;
    const config = { ...contender.config, budget: { ...budget, maxTokensPerPr, maxDollarsPerPr } };
    const access = accessFor(contender);
    const { report, ledger } = await reviewChange(change, { cwd, access, config: { ...settings, config } });
    this.spent.tokens += report.usage.inputTokens + report.usage.outputTokens;
    this.spent.dollars += dollarsFor(contender, report.usage) ?? 0;
    // The config's own token cap may be the lower one, and that holds for this change alone.
    const ourCaps = tokensLeft <= budget.maxTokensPerPr ? ['token-cap', 'dollar-cap'] : ['dollar-cap'];
    return { report, metCap: ledger.gaps().some(({ cause }) => ourCaps.includes(cause)) };
  }

  /** Everything that shapes a review. Budgets and prices do not. */
  private keyOf({ base, head }: LocalChange, contender: Contender): string {
    const { version, accessFor } = this.options;
    return digest([version, base, head, { ...contender.config, budget: null }, accessFor(contender).baseUrl], 20);
  }
}

function summarise({ findings, mode, usage }: Report): Omit<Result, 'key' | 'seconds'> {
  return {
    findings: findings.map(({ path, side, line, endLine, rule, severity, title }) => {
      return { path, side, line, endLine, rule, severity, title };
    }),
    modeUsed: mode.used,
    inputTokens: usage.inputTokens,
    outputTokens: usage.outputTokens,
  };
}
