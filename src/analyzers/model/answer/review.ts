import * as z from 'zod';
import { type Answer, CATEGORIES, type Claim, RECOMMENDATIONS } from '../../../core/answer.js';
import { type Rejection, SEVERITIES, SEVERITY_ALIASES } from '../../../core/finding.js';
import { formatOf, identifier, listOf, numeric, oneOf, text, yesOrNo } from '../../../llm/answer/fields.js';
import { findJson } from '../../../providers/wire/json.js';
import { ifValid, itemsOf } from '../../../providers/wire/parts.js';
import type { AnswerFormat } from '../../../providers/wire/protocol.js';

const line = numeric(z.int().positive());
const severity = oneOf(SEVERITIES, { ...SEVERITY_ALIASES, blocker: 'critical', warning: 'minor', nit: 'info' });

// A model writes the keys in this order: the code and its reasoning come before its judgement of them.
const claimSchema = z.object({
  path: text.catch(''),
  line: line.catch(0),
  endLine: ifValid(line.nullable()),
  side: ifValid(oneOf(['RIGHT', 'LEFT'])),
  quote: ifValid(text),
  failure: ifValid(text),
  evidence: listOf(z.object({ path: text, line: line.catch(1), quote: text })),
  category: ifValid(oneOf(CATEGORIES)),
  severity,
  title: text,
  body: ifValid(text),
  fix: ifValid(text.nullable()),
  sameAs: ifValid(identifier.nullable()),
});

const questionSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { question: value } : value),
  z.object({ path: text.catch(''), line: line.catch(0), question: text, check: text.catch('') }),
);

const answerSchema = z.object({
  findings: z.array(claimSchema),
  questions: listOf(questionSchema),
  resolved: listOf(z.object({ id: identifier, reason: ifValid(text), path: ifValid(text), quote: ifValid(text) })),
  rubrics: listOf(z.object({ id: identifier, reason: ifValid(text), quote: ifValid(text), pass: yesOrNo })),
  changes: listOf(z.object({ path: text, summary: text })),
  summary: ifValid(text),
  recommendation: ifValid(oneOf(RECOMMENDATIONS, { approved: 'approve', changes_requested: 'request_changes' })),
  overallScore: ifValid(numeric(z.number())),
});

/** The form to ask for. Keys that the call has no use for are left out, since a schema is paid for as input. */
export function reviewFormat({ hasEarlier = true, hasRubrics = true } = {}): AnswerFormat {
  const claim = hasEarlier ? claimSchema : claimSchema.omit({ sameAs: true });
  const unused = [!hasEarlier && 'resolved', !hasRubrics && 'rubrics'];
  const keys = Object.entries({ ...answerSchema.shape, findings: z.array(claim) });
  return formatOf('review', z.object(Object.fromEntries(keys.filter(([key]) => !unused.includes(key)))));
}

/** The findings are read one by one, so that a bad one is dropped alone. */
const envelopeSchema = answerSchema.extend({ findings: z.array(z.unknown()), error: z.unknown().optional() });

/** What can be told about a finding that is too malformed to keep. */
const remainsSchema = z
  .object({ path: ifValid(text), line: ifValid(line), title: ifValid(text), severity: ifValid(severity) })
  .catch({});

/** Undefined unless the text holds a review. In doubt it is never an empty one, which would pass for clean. */
export function readReview(reply: string): Answer | undefined {
  const { objects, rest } = findJson(reply);
  const candidates = itemsOf(envelopeSchema, objects);
  // An empty review beside one with findings, whole or broken, is an example or an echo.
  const withFindings = candidates.findLast(({ findings }) => findings.some(isAttempt));
  const hasBrokenReview = /findings["']?\s{0,20}:\s{0,20}\[/.test(rest);
  const isDoubtful = hasBrokenReview || candidates.some(({ findings, error }) => findings.length > 0 || error);
  const envelope = withFindings ?? (isDoubtful ? undefined : candidates.at(-1));
  if (!envelope) return undefined;

  const findings: Claim[] = [];
  const unreadable: Rejection[] = [];
  for (const item of envelope.findings) {
    const { data, error } = claimSchema.safeParse(item);
    const missing = data ? missingPlace(data) : String(error.issues[0]?.path[0] ?? 'fields');
    if (data && !missing) {
      const { endLine, fix, sameAs } = data;
      findings.push({ ...data, endLine: endLine ?? undefined, fix: fix ?? undefined, sameAs: sameAs ?? undefined });
    } else {
      const { path = '', line = 0, title = '(untitled)', severity = 'major' } = remainsSchema.parse(item);
      unreadable.push({ path, line, title, severity, reason: `malformed: no readable ${missing}` });
    }
  }
  const { error: _, ...answer } = envelope;
  return { ...answer, overallScore: outOfTen(answer.overallScore), findings, unreadable };
}

/** A claim that quotes code can do without a path or a line. */
function missingPlace({ path, line, quote, evidence }: z.output<typeof claimSchema>): string | undefined {
  if (quote || evidence.length > 0) return undefined;
  return path ? (line ? undefined : 'line') : 'path';
}

/** Tells a finding, even a malformed one, from junk and from a template with `"line": "number"` in it. */
function isAttempt(item: unknown): boolean {
  const remains = remainsSchema.parse(item);
  return remains.line !== undefined || remains.severity !== undefined;
}

/** A score above ten is out of a hundred. Leaving it out would lift the minimum that an approval needs. */
function outOfTen(score: number | undefined): number | undefined {
  if (score === undefined) return undefined;
  return Math.max(0, Math.min(10, score > 10 ? score / 10 : score));
}
