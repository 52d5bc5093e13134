import type { Finding } from '../../../core/finding.js';
import { familyOf } from '../../../core/finding.js';
import { SAME_WORDING, wordingSignature, wordingSimilarity } from '../../../core/wording.js';

const INJECTION = /in[jy]ec|インジェクション|注入|concat|arbitrar|code execution|untrusted/;

/**
 * A rule describes a kind of fault in English, and the model describes this instance in the team's language, so their
 * wordings have little in common. For the faults that models always report as well, the title's technical term decides.
 */
const RULE_SUBJECTS: Readonly<Record<string, RegExp>> = {
  secret:
    /hard.?cod|(?:secret|credential|key|token|password)s? (?:is |are )?(?:committed|exposed|in source)|ハードコード/i,
  'sql-concat': naming(/sql|query/, INJECTION),
  'no-eval': naming(/\beval\b|c[oó]d[ei]|コード/, INJECTION),
  'shell-injection': naming(/shell|comm?and|コマンド/, INJECTION),
  'workflow-injection': naming(/script|workflow|expression|shell|comm?and/, INJECTION),
  'tls-verification-off': naming(/tls|ssl|certifica|証明書/, /verif|valida|検証/),
  'unsafe-deserialization': naming(/deserial|pickle|デシリアライズ/, /unsafe|untrusted|insegur|安全|code execution/),
  'no-inner-html': /xss|cross.site scripting/i,
  'empty-catch': /swallow|empty (?:catch|except)|silently ignor/i,
};

/** A rule's text shares only general terms with a claim, so that more of them must agree. */
const SAME_WORDING_AS_RULE = 1.5 * SAME_WORDING;

/** Whether a claim reports the same problem as a finding in the same file. */
export function isRepeat(claim: Finding, other: Finding): boolean {
  if (claim.side !== other.side || claim.line > other.endLine || other.line > claim.endLine) return false;
  if (other.source === 'model') return similarity(claim, other) >= SAME_WORDING;
  const subject = other.source === 'rule' ? RULE_SUBJECTS[familyOf(other.rule)] : undefined;
  return subject?.test(claim.title) || similarity(claim, other) >= SAME_WORDING_AS_RULE;
}

/** A weak model pastes one explanation under different titles, so text that is identical in both proves nothing. */
function similarity(a: Finding, b: Finding): number {
  const parts = (['body', 'failure'] as const).filter((part) => a[part] !== b[part]);
  const signatureOf = (finding: Finding) =>
    wordingSignature([finding.title, ...parts.map((part) => finding[part])].join('\n'));
  return wordingSimilarity(signatureOf(a), signatureOf(b));
}

/** Matches a title that has both terms, in any order. */
function naming(thing: RegExp, fault: RegExp): RegExp {
  return new RegExp(`^(?=.*(?:${thing.source})).*(?:${fault.source})`, 'i');
}
