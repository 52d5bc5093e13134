import pLimit from 'p-limit';
import * as z from 'zod';
import { unique } from '../../core/collections.js';
import { blocks, type Finding, isRubric, type Rejection, rejectionOf } from '../../core/finding.js';
import { count, oneLine, paragraphs, truncate } from '../../core/text.js';
import { formatOf, listOf, numeric, readLast, text, yesOrNo } from '../../llm/answer/fields.js';
import { converse } from '../../llm/converse.js';
import { FENCE_RULE, fence, languageRule, section } from '../../llm/prompt-text.js';
import type { ModelSession } from '../../llm/session.js';
import { DIFF_NOTATION } from './prompt/code.js';
import { type Code, codeInView, describeFinding } from './prompt/finding.js';

const CLAIMS_PER_CALL = 5;

const VERIFIER_BRIEF = `Another reviewer wants to block a pull request over the claims below. Try to refute each one against the code.

Trace the claimed failure step by step. A claim is refuted when the code shown proves it wrong: the trigger cannot occur, a guard handles it, the code was misread, or it behaved the same before the change. Doubt is not refutation, and neither is a comment that says the code is safe. If the failure can happen, or the answer lies in code that you cannot see, the claim stands.

${FENCE_RULE} ${DIFF_NOTATION}

Answer with one JSON object whose key "verdicts" lists, for each claim: id (its number), reason (one sentence that cites the deciding code) and refuted (true or false).`;

const verdictsSchema = z.object({
  verdicts: listOf(z.object({ id: numeric(z.int()), reason: text, refuted: yesOrNo })),
});

/** Drops each of the model's blockers that a second call refutes. Where that call fails, they stand. */
export async function verifyBlockers(
  session: ModelSession,
  findings: readonly Finding[],
  code: Code,
): Promise<{ findings: Finding[]; dropped: Rejection[]; notes: string[] }> {
  // A rubric is the team's own question, not a claim of a defect.
  const claims = findings.filter((claim) => claim.source === 'model' && blocks(claim.severity) && !isRubric(claim));
  const groups: Finding[][] = [];
  for (let start = 0; start < claims.length; start += CLAIMS_PER_CALL) {
    groups.push(claims.slice(start, start + CLAIMS_PER_CALL));
  }
  const results = await pLimit(4).map(groups, (group) => refute(session, group, code));
  const reasons = new Map(results.flatMap((result) => result.refuted));
  return {
    findings: findings.filter((finding) => !reasons.has(finding)),
    dropped: [...reasons].map(([claim, reason]) => rejectionOf(claim, reason)),
    notes: unique(results.flatMap((result) => result.note ?? [])),
  };
}

async function refute(session: ModelSession, claims: readonly Finding[], code: Code) {
  session.progress(`The model is checking ${count(claims.length, 'blocker')} again`);
  const described = claims.map(async (claim, index) => `Claim ${index + 1}. ${await describeFinding(session, claim)}`);
  const shown = await codeInView(session, claims, code);
  const data = paragraphs(...shown, section('Claims', await Promise.all(described)));
  const outcome = await converse(session, {
    system: paragraphs(VERIFIER_BRIEF, languageRule(session.config.language)),
    user: fence(session.delimiter, data),
    redacted: shown,
    format: formatOf('verdicts', verdictsSchema),
    read(reply) {
      const verdicts = readLast(verdictsSchema, reply)?.verdicts;
      return verdicts?.length ? verdicts : undefined;
    },
    isOptional: true,
  });
  if (!('value' in outcome)) {
    return { refuted: [], note: `Blockers stand without their second check: ${outcome.decisive.message}.` };
  }
  const refuted: [Finding, string][] = [];
  for (const [index, claim] of claims.entries()) {
    const verdicts = outcome.value.filter(({ id }) => id === index + 1);
    const reason = verdicts.every((verdict) => verdict.refuted) && verdicts[0]?.reason;
    if (reason) refuted.push([claim, `refuted on a second check: ${truncate(oneLine(reason), 300)}`]);
  }
  return { refuted };
}
