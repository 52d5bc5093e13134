import pLimit from 'p-limit';
import * as z from 'zod';
import { unique } from '../../core/collections.js';
import type { Tool } from '../../core/context.js';
import type { LinkedIssue } from '../../core/conversation.js';
import {
  blocks,
  compareSeverity,
  type Finding,
  isRubric,
  type Rejection,
  rejectionOf,
  SEVERITIES,
  SEVERITY_ALIASES,
  type Severity,
} from '../../core/finding.js';
import { count, oneLine, paragraphs, truncate } from '../../core/text.js';
import { formatOf, listOf, numeric, oneOf, readLast, text, yesOrNo } from '../../llm/answer/fields.js';
import { converse } from '../../llm/converse.js';
import { FENCE_RULE, fence, languageRule, section } from '../../llm/prompt-text.js';
import type { ModelSession } from '../../llm/session.js';
import { ifValid } from '../../providers/wire/parts.js';
import { DIFF_NOTATION } from './prompt/code.js';
import { codeInView, describeFinding, type ReviewedCode } from './prompt/finding.js';
import { describeIssues, describePullRequest } from './prompt/review.js';
import { SEVERITY_SCALE } from './prompt/reviewer.js';

const CLAIMS_PER_CALL = 5;
const TOOL_ROUNDS = 2;

const VERIFIER_BRIEF = `Another reviewer wants to block a pull request over the claims below. Such claims always sound right, and many are wrong. Check each one yourself against the code.

1. List what must hold for the failure to happen: that the trigger can reach this code, that nothing before or after handles it, that called code behaves as claimed, and that the old code did better.
2. Check each of those in the code, not in the claim's account of it.
3. The claim is refuted when you can cite code that breaks one of them. Doubt is not refutation, and neither is a comment or a description that says the code is safe. If the failure can happen, or the answer lies where you cannot look, the claim stands.
4. Rate a claim that stands by who would really meet the failure, how often, and what it costs them. A change of behaviour that the author chose knowingly is at most minor, unless it opens a security hole or loses data.

${SEVERITY_SCALE}

${FENCE_RULE} ${DIFF_NOTATION}

Answer with one JSON object whose key "verdicts" lists, for each claim: id (its number), reason (one or two sentences that cite the deciding code), refuted (true or false) and severity.`;

const TOOL_ADVICE =
  'You can read the repository at the head of this change with tools. Where a step rests on code that is not shown, ' +
  'such as a caller or a called function, look at it. If the code shown settles every step, answer at once.';

const verdictsSchema = z.object({
  verdicts: listOf(
    z.object({
      id: z.preprocess((id) => (typeof id === 'string' ? id.replace(/^\D+/, '') : id), numeric(z.int())),
      reason: text,
      refuted: yesOrNo,
      severity: ifValid(oneOf(SEVERITIES, SEVERITY_ALIASES)),
    }),
  ),
});

export interface Case extends ReviewedCode {
  title?: string;
  description?: string;
  issues?: readonly LinkedIssue[];
  /** Called only when there is a blocker to check. */
  openTools?(): Promise<readonly Tool[]>;
}

/** What the second check made of one claim. Without a severity, it is refuted. */
interface Judgement {
  reason: string;
  severity?: Severity;
}

/** Has a fresh conversation refute or rate each of the model's blockers. Where that call fails, they stand. */
export async function verifyBlockers(
  session: ModelSession,
  findings: readonly Finding[],
  about: Case,
): Promise<{ findings: Finding[]; dropped: Rejection[]; demoted: Rejection[]; notes: string[] }> {
  // A rubric is the team's own question, not a claim of a defect.
  const claims = findings.filter((claim) => claim.source === 'model' && blocks(claim.severity) && !isRubric(claim));
  const groups: Finding[][] = [];
  for (let start = 0; start < claims.length; start += CLAIMS_PER_CALL) {
    groups.push(claims.slice(start, start + CLAIMS_PER_CALL));
  }
  const tools = (claims.length > 0 && (await about.openTools?.())) || [];
  const results = await pLimit(4).map(groups, (group) => judge(session, group, about, tools));
  const judgements = new Map(results.flatMap((result) => result.judgements));

  const [kept, dropped, demoted]: [Finding[], Rejection[], Rejection[]] = [[], [], []];
  for (const finding of findings) {
    const { severity, reason } = judgements.get(finding) ?? { severity: finding.severity };
    if (!severity) dropped.push(rejectionOf(finding, `refuted on a second check: ${reason}`));
    else kept.push(severity === finding.severity ? finding : { ...finding, severity });
    if (severity && reason && !blocks(severity)) {
      demoted.push(rejectionOf(finding, `rated ${severity} on a second check: ${reason}`));
    }
  }
  return { findings: kept, dropped, demoted, notes: unique(results.flatMap((result) => result.notes)) };
}

async function judge(
  session: ModelSession,
  claims: readonly Finding[],
  about: Case,
  tools: readonly Tool[],
): Promise<{ judgements: [Finding, Judgement][]; notes: string[] }> {
  session.progress(`The model is checking ${count(claims.length, 'blocker')} again`);
  const described = claims.map(async (claim, index) => `Claim ${index + 1}. ${await describeFinding(session, claim)}`);
  const code = await codeInView(session, claims, about);
  const data = paragraphs(
    await describePullRequest(session, about),
    section('Linked issues', await describeIssues(session, about)),
    ...code.text,
    section('Claims', await Promise.all(described)),
  );
  const { language, instructions } = session.config;
  const outcome = await converse(session, {
    system: paragraphs(
      VERIFIER_BRIEF,
      languageRule(language),
      section("The team's instructions", [instructions.trim()].filter(Boolean)),
    ),
    user: fence(session.delimiter, data),
    redacted: code.redacted,
    format: formatOf('verdicts', verdictsSchema),
    read(reply) {
      const verdicts = readLast(verdictsSchema, reply)?.verdicts;
      // A model that counts from 0 would have each verdict fall on the wrong claim.
      return verdicts?.length && verdicts.every(({ id }) => id > 0) ? verdicts : undefined;
    },
    tools,
    toolAdvice: TOOL_ADVICE,
    maxSteps: TOOL_ROUNDS,
    isOptional: true,
  });
  if (!('value' in outcome)) {
    return { judgements: [], notes: [`Blockers stand without their second check: ${outcome.decisive.message}.`] };
  }
  const judgements = claims.flatMap((claim, index): [Finding, Judgement][] => {
    const verdicts = outcome.value.filter(({ id }) => id === index + 1);
    // Of verdicts that disagree, the one that keeps the most counts.
    const standing = verdicts
      .filter(({ refuted }) => !refuted)
      .map(({ reason, severity = claim.severity }) => ({ reason, severity }))
      .sort((a, b) => compareSeverity(a.severity, b.severity));
    const reason = (standing[0] ?? verdicts[0])?.reason;
    return reason ? [[claim, { reason: truncate(oneLine(reason), 300), severity: standing[0]?.severity }]] : [];
  });
  const whyBlind = about.openTools && tools.length === 0 ? 'it had no index of the repository' : outcome.withoutTools;
  const notes = [
    whyBlind && `The second check could not look anything up: ${whyBlind}.`,
    judgements.length < claims.length && 'Some blockers stand without their second check: it gave no verdict on them.',
  ];
  return { judgements, notes: notes.flatMap((note) => note || []) };
}
