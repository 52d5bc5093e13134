import type { Analysis } from '../core/ledger.js';
import type { AnalyzerInput } from './input.js';
import { analyzeWithRules } from './rules/analyze.js';
import { analyzeConfig } from './rules/analyze-config.js';
import { analyzeSecrets } from './secrets/analyze.js';
import { analyzeWeakening } from './weakening/analyze.js';

/** The analyzers that every review runs, on nothing but the change. */
export const ANALYZERS: readonly ((input: AnalyzerInput) => Promise<Analysis>)[] = [
  analyzeSecrets,
  analyzeConfig,
  analyzeWithRules,
  analyzeWeakening,
];
