/** Whether two findings report the same problem: within one run, and from one run to the next. */
import { type Finding, familyOf } from '../../core/finding.js';
import { wordingSignature, wordingSimilarity } from '../../core/wording.js';

/** How alike two wordings must be depends on what a wrong merge would cost. `npm run bench:comments` measures each. */
const LIKENESS = {
  /** The second claim is never shown. A model also seldom says one thing twice in an answer. */
  sure: 0.35,
  /** The finding takes over an earlier one's thread and status. */
  likely: 0.15,
  /** It takes over the thread of an open finding on the same code, so nothing is silenced. */
  plausible: 0.1,
};

const NAME_IN_CODE = /`[^`\n]*`|\b[\w$]{1,60}(?:[.#][\w$]+)+|\b\w{0,60}(?:[a-z][A-Z]|\w_\w)\w*/g;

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

/** Whether a claim says again what another finding of this run, in the same file, says. */
export function isRepeat(claim: Finding, other: Finding): boolean {
  if (claim.side !== other.side || claim.line > other.endLine || other.line > claim.endLine) return false;
  if (other.source === 'rule' && RULE_SUBJECTS[familyOf(other.rule)]?.test(claim.title)) return true;
  // A weak model pastes one explanation under different titles, so text that is identical in both proves nothing.
  const parts = (['body', 'failure'] as const).filter((part) => claim[part] !== other[part]);
  const textOf = (finding: Finding) => [finding.title, ...parts.map((part) => finding[part])].join('\n');
  const [a, b] = [textOf(claim), textOf(other)];
  if (isOtherFilling(claim.title, a, other.title, b)) return false;
  // Two bugs on one line name the same variables, so the words between the names must agree too.
  const prose = (text: string) => text.replace(NAME_IN_CODE, ' ');
  return a === b || (likeness(a, b) >= LIKENESS.sure && likeness(prose(a), prose(b)) >= LIKENESS.likely);
}

/** One sentence filled in twice, as "`a` may be nil" and "`b` may be nil", is alike in all but what matters. */
function isOtherFilling(title: string, text: string, otherTitle: string, otherText: string): boolean {
  const wordsIn = (each: string): string[] => each.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  const [ours, theirs] = [wordsIn(title), wordsIn(otherTitle)];
  const alike = ours.filter((word, index) => word === theirs[index]);
  if (ours.length !== theirs.length || 2 * alike.length < ours.length) return false;
  const addsTo = (words: string[], known: string[]) => words.some((word) => !known.includes(word));
  return addsTo(ours, wordsIn(otherText)) && addsTo(theirs, wordsIn(text));
}

/** As much of a model's finding as is kept between runs. */
interface Remembered extends Pick<Finding, 'rule' | 'title'> {
  wording?: string;
}

/** What is kept of a finding's text: enough to recognise it, and too little to read. */
export function wordingOf({ title, body, failure }: Pick<Finding, 'title' | 'body' | 'failure'>): string {
  return wordingSignature([title, body, failure].filter(Boolean).join('\n'));
}

/** Whether a finding is an earlier one in other words. `similarity` ranks the candidates. */
export function compareWithEarlier(
  earlier: Remembered,
  now: Remembered,
  { isOnSameCode, isDismissed }: { isOnSameCode: boolean; isDismissed: boolean },
): { isSame: boolean; similarity: number } {
  const similarity = wordingSimilarity(earlier.wording ?? wordingSignature(earlier.title), now.wording ?? '');
  const sameCategory = earlier.rule === now.rule;
  const needed = sameCategory && isOnSameCode && !isDismissed ? LIKENESS.plausible : LIKENESS.likely;
  // Across categories the titles must agree too, because of those pasted explanations.
  const isAlike = similarity >= needed && (sameCategory || likeness(earlier.title, now.title) > 0);
  return { isSame: earlier.title === now.title || isAlike, similarity };
}

function likeness(a: string, b: string): number {
  return wordingSimilarity(wordingSignature(a), wordingSignature(b));
}

/** Matches a title that has both terms, in any order. */
function naming(thing: RegExp, fault: RegExp): RegExp {
  return new RegExp(`^(?=.*(?:${thing.source})).*(?:${fault.source})`, 'i');
}
