import * as z from 'zod';
import { MODES } from '../core/context.js';
import { SEVERITIES } from '../core/finding.js';
import { hasUnpairedBrace } from '../core/globs.js';
import { PROVIDER_NAMES } from '../providers/registry.js';
import { EFFORTS } from '../providers/wire/protocol.js';
import { DEFAULT_POLICY_FILES } from './files.js';

export const PROVIDER_CHOICES = ['none', ...PROVIDER_NAMES] as const;

export const KEY_ALIASES: ReadonlyMap<string, string> = new Map([['ignore', 'skip']]);

const text = z.string().min(1);
// Each slip would match nothing, and say nothing.
const path = text
  .refine((path) => !/\\\w|\\\*\*|\\$/.test(path), 'has a backslash; separate folders with /')
  .refine((path) => !/^[“”‘’„]/.test(path), 'starts with a typographic quote; use a straight one')
  .refine((path) => !hasUnpairedBrace(path), 'has a brace without its partner; write alternatives as {a,b}');
const globs = z.array(path);
const someGlobs = globs.min(1);
const severity = z.enum(SEVERITIES);
const ruleSettings = z.record(z.string(), z.enum(['off', ...SEVERITIES]));
const whole = z.int().nonnegative();
const positive = z.int().positive();
const dollars = z.number().nonnegative();
const off = z.boolean().default(false);

const section = <Shape extends z.ZodRawShape>(description: string, shape: Shape) => {
  const object = z.strictObject(shape);
  // Every key of a section is optional, which the compiler cannot see through the type parameter.
  return object.prefault({} as z.input<typeof object>).describe(description);
};

const fallbackModel = z.strictObject({
  provider: z.enum(PROVIDER_NAMES).describe('The provider that serves this model.'),
  model: text.describe('The name of the model.'),
});

const pathInstruction = z.strictObject({
  paths: someGlobs.describe('The files that the instructions are about.'),
  instructions: text.describe('What the model should know or look for there.'),
});

const rubric = z.strictObject({
  id: text.describe('A name of your choice. A failure is reported as `rubric/ID`.'),
  question: text.describe('A question to which "yes" means that the change passes.'),
  paths: globs.optional().describe('Ask only about these files.'),
  raiseTo: z.enum(['review', 'block']).default('review').describe('The lane that a failure puts the change in.'),
});

const override = z.strictObject({
  paths: someGlobs.describe('The files that these settings apply to.'),
  rules: ruleSettings.describe('As the top-level `rules`.'),
});

const customRule = z.strictObject({
  id: text.regex(/^\S+$/, 'must be one word, such as no-moment').describe('The name in reports and ignore comments.'),
  pattern: text.meta({ verbatim: true }).describe('An RE2 regular expression. Start with `(?i)` to ignore case.'),
  message: text.describe('What is wrong, and what to do.'),
  severity: severity.default('minor').describe('Critical and major block.'),
  paths: globs.optional().describe('Apply the rule only to these files.'),
});

/** defaults.ts repeats the defaults, for a run that has no settings to check. */
export const configSchema = z.strictObject({
  extends: z
    .array(text)
    .default([])
    .describe(
      'Settings to start from: `recommended`, a path in this repository, or `OWNER/REPO[:PATH][@REF]`. Later ones win, and lists add up.',
    ),
  nested: off.describe(
    'Let a `.ai-review.yml` in a subfolder set `instructions`, `rules`, `customRules`, `rubrics` and `skip` there.',
  ),
  provider: z.enum(PROVIDER_CHOICES).default('none').describe('Who serves the model. With `none`, only the rules run.'),
  model: text.optional().describe('The name of the model. Every provider but `openai-compatible` has a default.'),
  fallbackModels: z
    .array(z.union([text, fallbackModel]))
    .default([])
    .describe('Tried in order when the model fails: a name at the same provider, or a provider and a name.'),
  language: text.default('en').describe('The language that the model writes its findings in.'),
  instructions: z.string().default('').describe('What the model should know about every change.'),
  pathInstructions: z.array(pathInstruction).default([]).describe('Instructions that go only with certain files.'),
  policyFiles: z
    .array(path)
    .default(DEFAULT_POLICY_FILES)
    .describe(
      'Guidelines that the model reads from the base branch, as names, paths or globs. A call takes up to 32 KB.',
    ),
  rubrics: z.array(rubric).default([]).describe('Your own yes/no questions, which the model answers for each change.'),
  skip: globs.default([]).describe('Files to skip besides the built-in ones. They are still scanned for secrets.'),
  rules: ruleSettings.default({}).describe('`off` or a severity for each rule id.'),
  overrides: z.array(override).default([]).describe('Rule settings by path. A later entry wins over an earlier one.'),
  customRules: z.array(customRule).default([]).describe('Your own rules: patterns that are tried on each added line.'),
  minSeverity: severity
    .default('minor')
    .describe('The least severity of an inline comment. The summary lists the rest.'),
  maxInlineComments: whole.default(20).describe('The most inline comments in a review. The summary lists the rest.'),
  suggestions: off.describe("Offer the model's fixes as suggestions that can be committed."),
  logOnly: off.describe('Post nothing and fail on no finding. The review goes to the job log and summary.'),
  checkRun: off.describe('Also publish a check run with every annotation. Needs `checks: write`.'),
  failOnCoverage: z
    .enum(['failed', 'partial', 'never'])
    .default('failed')
    .describe('Fail when the model gave no answer (`failed`), or also when any file went unreviewed (`partial`).'),
  dismissBy: z
    .enum(['write', 'non-author'])
    .default('write')
    .describe('Who may dismiss a blocker or silence one with a new ignore comment: any writer, or any but the author.'),
  autoApprove: section('Approval of changes that the model finds sound. Keep a required human review beside it.', {
    enabled: off.describe('Approve when the model recommends it, coverage is complete and nothing blocks.'),
    minScore: z.number().min(0).max(10).default(7).describe("The least of the model's scores, out of 10, to approve."),
  }),
  lanes: section('What decides the `lane` output: `auto`, `review` or `block`.', {
    auto: globs.default(['docs/**', '**/*.md']).describe('A small, clean change wholly within these files is `auto`.'),
    protected: globs.default([]).describe('A change to these files is never `auto` and never approved.'),
    maxAutoLines: whole.default(200).describe('The most changed lines in the `auto` lane.'),
  }),
  budget: section('Caps on what one pull request spends over all its runs. At a cap, coverage is partial.', {
    maxTokensPerPr: whole.default(400_000).describe('The most input and output tokens.'),
    maxDollarsPerPr: dollars.optional().describe('The most dollars. Needs both prices.'),
    priceIn: dollars.optional().describe('Dollars per million input tokens.'),
    priceOut: dollars.optional().describe('Dollars per million output tokens.'),
  }),
  review: section('How a change is reviewed, and which changes are.', {
    mode: z
      .enum(MODES)
      .default('diff')
      .describe(
        '`context` adds related code and finds cross-file breakage; `deep` gives the model tools in place of that code.',
      ),
    verify: off.describe(
      "Have a second conversation try to refute each of the model's blockers, and settle its severity.",
    ),
    linkedIssues: off.describe('Show the model the issues of this repository that the pull request closes.'),
    cache: off.describe('On the command line, remember each review and pay only for the patches that changed since.'),
    answerReplies: off.describe("Answer a plain question or objection in a finding's thread, once."),
    rulesOnly: section(
      'Pull requests that go without the model. Their coverage is partial, and they are never approved.',
      {
        authors: z.array(text).default([]).describe('Logins, such as `renovate[bot]`. A `*` stands for any text.'),
        baseBranches: z.array(text).default([]).describe('Branches that they go into, such as `release/*`.'),
      },
    ),
    drafts: z.boolean().default(true).describe('Review draft pull requests.'),
    effort: z
      .enum(EFFORTS)
      .optional()
      .describe("How hard the model thinks. Without it, the model's own default holds."),
    maxOutputTokens: z
      .int()
      .min(256)
      .optional()
      .describe(
        'The most tokens in one answer, thinking included. Without it, 32,000, and twice that for an answer that was cut off.',
      ),
    forks: z
      .enum(['never', 'on-command', 'always'])
      .default('never')
      .describe("When a fork's code goes to the model. `on-command` waits for `/ai-review review SHA`."),
  }),
  context: section('How much related code goes with the diff in `context` and `deep` modes.', {
    maxBytes: positive
      .default(40_000)
      .describe(
        'The most bytes of related code in a call. A review usually takes a third of this, and a higher limit brings more.',
      ),
    maxFiles: positive.default(25).describe('The most files that it comes from.'),
    maxSymbols: positive.default(3).describe('The most changed symbols of a file whose callers are shown.'),
    maxCallers: positive.default(3).describe('The most callers shown for a symbol.'),
    maxFileBytes: positive.default(12_000).describe('The most bytes from one file.'),
    maxSeconds: positive.default(60).describe('The most seconds spent on finding breakage and related code.'),
  }),
  deep: section('Bounds on tool use in `deep` mode. At a bound, the model answers with what it has.', {
    maxSteps: positive.default(6).describe('The most rounds of tool calls, four calls a round.'),
    maxTokens: positive.default(60_000).describe('The most tokens spent on those rounds.'),
    maxSeconds: positive.default(120).describe('The most seconds spent on them.'),
    maxToolOutputBytes: positive
      .default(6000)
      .describe("The most bytes from a tool call. A stated range of lines may use what the round's other calls leave."),
  }),
  index: section('The index of symbols and imports behind `context` and `deep` modes.', {
    policy: z
      .enum(['stored', 'none'])
      .default('stored')
      .describe('`stored` keeps snapshots in the cache folder; `none` keeps the index in memory.'),
    embeddingModel: text.optional().describe('The model for semantic search. Without one, search ranks keywords.'),
  }),
  memory: section('What the team has dismissed, accepted and taught, kept in one GitHub issue.', {
    enabled: off.describe('Keep and use that memory. Needs `issues: write`.'),
    muteAfter: positive.default(3).describe('Mute a non-blocking rule after dismissals on this many pull requests.'),
  }),
});

export type Config = z.output<typeof configSchema>;

/** The schema of a setting's value, without its default. */
export function unwrap(schema: z.core.$ZodType): z.core.$ZodType {
  const isWrapper =
    schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional;
  return isWrapper ? schema.unwrap() : schema;
}
