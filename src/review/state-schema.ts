import * as z from 'zod';
import { RECOMMENDATIONS } from '../core/answer.js';
import { SEVERITIES } from '../core/finding.js';
import { CLOSING_REASONS, STATUSES } from '../core/report.js';

/** What is remembered of one finding. Code is present as digests only. docs/development.md describes each field. */
export const recordSchema = z.object({
  id: z.string().regex(/^[0-9a-f]{6}$/),
  status: z.enum(STATUSES),
  rule: z.string(),
  source: z.enum(['rule', 'model', 'sarif']),
  severity: z.enum(SEVERITIES),
  title: z.string(),
  path: z.string(),
  origin: z.string().optional(),
  movedUnseen: z.boolean().optional(),
  line: z.int(),
  endLine: z.int(),
  side: z.enum(['RIGHT', 'LEFT']),
  anchor: z.string(),
  scope: z.string(),
  fingerprint: z.string().optional(),
  openedIn: z.string(),
  closedBecause: z.enum(CLOSING_REASONS).optional(),
  dismissal: z.object({ by: z.string(), note: z.string() }).optional(),
  resolvedBeforeRelapse: z.boolean().optional(),
  // The rest serves a model's findings, which cannot be computed again for free.
  reportedIn: z.string().optional(),
  verbatim: z.string().optional(),
  layout: z.string().optional(),
  onContext: z.boolean().optional(),
  twins: z.int().optional(),
  evidence: z.array(z.object({ path: z.string(), line: z.int(), anchor: z.string() })).optional(),
  fixedBy: z.array(z.string()).optional(),
  wording: z.string().optional(),
  body: z.string().optional(),
  addedLines: z.string().optional(),
});

const place = { path: z.string(), line: z.int() };

/** What the model said of one patch beside its findings. It holds for as long as that patch does. */
const remarksSchema = z.object({
  patch: z.string(),
  summary: z.string().optional(),
  questions: z.array(z.object({ ...place, question: z.string(), check: z.string() })).optional(),
  unplaced: z
    .array(
      z.object({ ...place, title: z.string(), severity: z.enum(SEVERITIES), reason: z.string(), body: z.string() }),
    )
    .optional(),
  /** The patch's file and the first line of each hunk, from which the places above are counted. */
  at: z.object({ path: z.string(), starts: z.array(z.int()) }).optional(),
});

/** The model's opinion of the patches that it read in one call. */
export const assessmentSchema = z.object({
  patches: z.array(z.string()),
  recommendation: z.enum(RECOMMENDATIONS).optional(),
  score: z.number().optional(),
  doubted: z.boolean(),
  basis: z.string(),
  remarks: z.array(remarksSchema).optional(),
});

export const spendingSchema = z.object({ tokens: z.number().nonnegative(), dollars: z.number().nonnegative() });

export const stateSchema = z.object({
  revision: z.int(),
  head: z.string().optional(),
  shown: z.string().optional(),
  findings: z.array(recordSchema),
  verdicts: z.array(assessmentSchema),
  changedLines: z.record(z.string(), z.string()).optional(),
  skippedNew: z.string().optional(),
  silenced: z
    .array(z.object({ path: z.string(), line: z.int(), rule: z.string(), reason: z.string(), isNew: z.boolean() }))
    .optional(),
  spent: spendingSchema,
  model: z.object({ names: z.array(z.string()), summary: z.string().optional() }).optional(),
  commands: z.record(z.string(), z.string()),
  dismissBy: z.enum(['write', 'non-author']).optional(),
  job: z.object({ workflow: z.string(), name: z.string() }).optional(),
});
