import * as z from 'zod';
import { SEVERITIES } from '../core/finding.js';
import { MODES } from '../core/surroundings.js';

export const PROVIDERS = ['none', 'openai', 'anthropic', 'openai-compatible'] as const;
export type ProviderName = (typeof PROVIDERS)[number];

const text = z.string().min(1);
const globs = z.array(text);
const severity = z.enum(SEVERITIES);
const ruleSettings = z.record(z.string(), z.enum(['off', ...SEVERITIES]));
const positive = z.int().positive();
const dollars = z.number().nonnegative();

export const configSchema = z.strictObject({
  provider: z.enum(PROVIDERS).default('none'),
  model: text.optional(),
  fallbackModels: z
    .array(z.union([text, z.strictObject({ provider: z.enum(PROVIDERS).exclude(['none']), model: text })]))
    .default([]),
  language: text.default('en'),
  instructions: z.string().default(''),
  pathInstructions: z.array(z.strictObject({ paths: globs, instructions: text })).default([]),
  policyFiles: z.array(text).default(['REVIEW.md', 'AGENTS.md', 'CLAUDE.md']),
  rubrics: z
    .array(
      z.strictObject({
        id: text,
        question: text,
        paths: globs.optional(),
        raiseTo: z.enum(['review', 'block']).default('review'),
      }),
    )
    .default([]),
  skip: globs.default([]),
  rules: ruleSettings.default({}),
  overrides: z.array(z.strictObject({ paths: globs, rules: ruleSettings })).default([]),
  customRules: z
    .array(
      z.strictObject({
        id: text,
        pattern: text,
        message: text,
        severity: severity.default('minor'),
        paths: globs.optional(),
      }),
    )
    .default([]),
  minSeverity: severity.default('minor'),
  maxInlineComments: z.int().nonnegative().default(20),
  suggestions: z.boolean().default(false),
  logOnly: z.boolean().default(false),
  checkRun: z.boolean().default(false),
  failOnCoverage: z.enum(['failed', 'partial', 'never']).default('failed'),
  dismissBy: z.enum(['write', 'non-author']).default('write'),
  autoApprove: z
    .strictObject({ enabled: z.boolean().default(false), minScore: z.number().min(0).max(10).default(7) })
    .prefault({}),
  lanes: z
    .strictObject({
      auto: globs.default(['docs/**', '**/*.md']),
      protected: globs.default([]),
      maxAutoLines: z.int().nonnegative().default(200),
    })
    .prefault({}),
  budget: z
    .strictObject({
      maxTokensPerPr: z.int().nonnegative().default(400_000),
      maxDollarsPerPr: dollars.optional(),
      priceIn: dollars.optional(),
      priceOut: dollars.optional(),
    })
    .prefault({}),
  review: z
    .strictObject({
      mode: z.enum(MODES).default('diff'),
      verify: z.boolean().default(false),
      drafts: z.boolean().default(true),
      forks: z.enum(['never', 'on-command', 'always']).default('never'),
    })
    .prefault({}),
  context: z
    .strictObject({
      maxBytes: positive.default(40_000),
      maxFiles: positive.default(25),
      maxSymbols: positive.default(3),
      maxCallers: positive.default(3),
      maxFileBytes: positive.default(12_000),
    })
    .prefault({}),
  deep: z
    .strictObject({
      maxSteps: positive.default(6),
      maxTokens: positive.default(60_000),
      maxSeconds: positive.default(120),
      maxToolOutputBytes: positive.default(6000),
    })
    .prefault({}),
  index: z
    .strictObject({ policy: z.enum(['stored', 'none']).default('stored'), embeddingModel: text.optional() })
    .prefault({}),
  memory: z.strictObject({ enabled: z.boolean().default(false), muteAfter: positive.default(3) }).prefault({}),
});

export type Config = z.output<typeof configSchema>;
