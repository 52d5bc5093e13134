import { unique } from '../../core/collections.js';
import type { Mode } from '../../core/context.js';
import { blocks, compareSeverity } from '../../core/finding.js';
import type { Bug, EvalCase, ExpectedLines } from './case.js';
import { type Contender, dollarsFor } from './contenders.js';
import type { Result } from './results.js';

/** A change that was not completely reviewed is neither a catch nor a miss. */
export type Outcome = { evalCase: EvalCase } & ({ result: Result } | { notReviewed: string });

export interface Rate {
  count: number;
  total: number;
  /** Null when `total` is 0, as is the interval. */
  rate: number | null;
  /** The 95% Wilson interval. */
  interval: [number, number] | null;
}

export interface Score {
  model: string;
  mode: Mode;
  reviewed: number;
  notReviewed: number;
  /** Why, each reason once. */
  reasons: string[];
  /** Reviews that ran in a lesser mode than `mode`. */
  fellBack: number;
  caught: Rate;
  caughtAsBlocker: Rate;
  goodChangesBlocked: Rate;
  commentsPerChange: number | null;
  commentsPerGoodChange: number | null;
  inputTokens: number;
  outputTokens: number;
  dollars: number | null;
  seconds: number;
  cases: { name: string; bugs: number; caught: number | null; findings?: Result['findings']; notReviewed?: string }[];
}

const Z_95 = 1.959964;

/** Wilson's interval stays honest for the few cases and extreme rates that an evaluation has. */
export function rateOf(count: number, total: number): Rate {
  if (total === 0) return { count, total, rate: null, interval: null };
  const centre = count + Z_95 ** 2 / 2;
  const spread = Z_95 * Math.sqrt((count * (total - count)) / total + Z_95 ** 2 / 4);
  const bound = (edge: number) => Math.min(1, Math.max(0, edge / (total + Z_95 ** 2)));
  return { count, total, rate: count / total, interval: [bound(centre - spread), bound(centre + spread)] };
}

export function scoreOf(contender: Contender, outcomes: Outcome[]): Score {
  const { minSeverity, review } = contender.config;
  const reviewed = outcomes.filter((outcome) => 'result' in outcome);
  const results = reviewed.map(({ result }) => result);
  const good = reviewed.filter(({ evalCase }) => evalCase.bugs.length === 0).map(({ result }) => result);
  const hits = reviewed.flatMap(({ evalCase, result }) => evalCase.bugs.map((bug) => findingsOn(bug, result)));
  const hasBlocker = (findings: Result['findings']) => findings.some(({ severity }) => blocks(severity));
  const comments = ({ findings }: Result) =>
    findings.filter(({ severity, rule }) => rule !== 'style' && compareSeverity(severity, minSeverity) <= 0).length;
  const usage = {
    inputTokens: sum(results.map((result) => result.inputTokens)),
    outputTokens: sum(results.map((result) => result.outputTokens)),
  };
  return {
    model: contender.model,
    mode: review.mode,
    reviewed: reviewed.length,
    notReviewed: outcomes.length - reviewed.length,
    reasons: unique(outcomes.flatMap((outcome) => ('notReviewed' in outcome ? [outcome.notReviewed] : []))),
    fellBack: results.filter((result) => result.modeUsed !== review.mode).length,
    caught: rateOf(hits.filter((findings) => findings.length > 0).length, hits.length),
    caughtAsBlocker: rateOf(hits.filter(hasBlocker).length, hits.length),
    goodChangesBlocked: rateOf(good.filter(({ findings }) => hasBlocker(findings)).length, good.length),
    commentsPerChange: mean(results.map(comments)),
    commentsPerGoodChange: mean(good.map(comments)),
    ...usage,
    dollars: dollarsFor(contender, usage),
    seconds: sum(results.map((result) => result.seconds)),
    cases: outcomes.map(caseDetail),
  };
}

function caseDetail(outcome: Outcome): Score['cases'][number] {
  const { name, bugs } = outcome.evalCase;
  if ('notReviewed' in outcome) return { name, bugs: bugs.length, caught: null, notReviewed: outcome.notReviewed };
  const caught = bugs.filter((bug) => findingsOn(bug, outcome.result).length > 0).length;
  return { name, bugs: bugs.length, caught, findings: outcome.result.findings };
}

function findingsOn(bug: Bug, { findings }: Result): Result['findings'] {
  return findings.filter((finding) => bug.some((span) => overlap(span, finding)));
}

function overlap(a: ExpectedLines, b: ExpectedLines): boolean {
  return a.path === b.path && a.side === b.side && a.line <= b.endLine && b.line <= a.endLine;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function mean(numbers: number[]): number | null {
  return numbers.length > 0 ? sum(numbers) / numbers.length : null;
}
