import { DEFAULT_POLICY_FILES } from './files.js';
import type { Config } from './schema.js';

/** What the schema makes of an empty file, as a test holds. Loading the schema would take a sixth of a small review's time. */
export function defaultConfig(): Config {
  return {
    extends: [],
    nested: false,
    provider: 'none',
    fallbackModels: [],
    language: 'en',
    instructions: '',
    pathInstructions: [],
    policyFiles: [...DEFAULT_POLICY_FILES],
    rubrics: [],
    skip: [],
    rules: {},
    overrides: [],
    customRules: [],
    minSeverity: 'minor',
    maxInlineComments: 20,
    suggestions: false,
    logOnly: false,
    checkRun: false,
    failOnCoverage: 'failed',
    dismissBy: 'write',
    autoApprove: { enabled: false, minScore: 7 },
    lanes: { auto: ['docs/**', '**/*.md'], protected: [], maxAutoLines: 200 },
    budget: { maxTokensPerPr: 400_000 },
    review: {
      mode: 'diff',
      verify: false,
      linkedIssues: false,
      cache: false,
      answerReplies: false,
      rulesOnly: { authors: [], baseBranches: [] },
      drafts: true,
      forks: 'never',
    },
    context: { maxBytes: 40_000, maxFiles: 25, maxSymbols: 3, maxCallers: 3, maxFileBytes: 12_000, maxSeconds: 60 },
    deep: { maxSteps: 6, maxTokens: 60_000, maxSeconds: 120, maxToolOutputBytes: 6000 },
    index: { policy: 'stored' },
    memory: { enabled: false, muteAfter: 3 },
  };
}
