import { blocks, type Finding } from '../../../core/finding.js';

/*
 * Wording says little about whether a finding is true, so these patterns only recognise remarks that claim no defect
 * at all. They are English, and can only drop: a finding in another language is never worse off.
 */

const PRAISE =
  /^\W*(?:(?:good|great|nice|excellent)(?: \w+)? (?:job|work|catch|use|refactor\w*|change|improvement|addition)|nicely|well[- ](?:done|written|structured)|lgtm|no (?:issues?|problems?|concerns?)(?: found| here)?[.!]?$)|\blooks? (?:good|great|fine)(?: to me| overall)?[.!]?$/i;
const RESERVATION = /\b(?:but|however|although|though|except|consider|should|minor)\b/i;
const ADVICE =
  /^\W*(?:consider|ensure|make sure|be sure|remember to|it(?: is|'s| would be) (?:a )?good|you (?:may|might|could) want)\b|\bbest practices?\b/i;
const NAMES_CODE = /`|[a-z][A-Z]|\w[_(]|\w\.\w|\d/;
const NAMES_HARM =
  /\b(?:crash|throw|panic|exception|null|nil\b|undefined|race\b|deadlock|leak|inject|vulnerab|bypass|corrupt|overflow|wrong|incorrect|never|break|fail|bug)/i;

/** A team's sentence that names a chore without demanding it. */
const NO_DEMAND =
  /\b(?:do not|don't|never|no need to) (?:ask|report|flag|request|suggest|comment|mention|demand|require)|^\W*(?:run|to run|ignore|skip)\b|\b(?:optional|not (?:required|needed))\b/i;

/** `topic` finds a chore in the team's instructions, in any of the usual languages. */
const CHORES: readonly { reason: string; asks: RegExp; topic: RegExp }[] = [
  {
    reason: 'it only asks for tests',
    topic: /\b(?:un)?test|\bspecs?\b|coverage|prueba|テスト|测试|테스트|тест/i,
    asks: /\b(?:missing|no|lacks?|add(?:ing)?|needs?) (?:\w+ ){0,2}test(?:s|ing| cases?| coverage)?\b|\btest coverage\b/i,
  },
  {
    reason: 'it only asks for documentation',
    topic: /do[ck]ument|docstring|jsdoc|javadoc|doc comment|ドキュメント|文档/i,
    asks: /\b(?:missing|no|lacks?|add(?:ing)?|needs?) (?:\w+ ){0,2}(?:comments|documentation|docstrings?|jsdoc|javadoc)\b|\bdocstring coverage\b/i,
  },
  {
    reason: 'it is a matter of taste',
    topic: /readab|idiomatic|\bnaming\b/i,
    asks: /\breadability\b|\b(?:more|less) (?:readable|idiomatic)\b|\bfor (?:consistency|clarity)\b|\bnaming conventions?\b|\bbe simplified\b|\bextract\w* (?:\S+ ){0,6}(?:helper|shared|utility)\b|\b(?:trailing whitespace|blank lines?|newline at)\b/i,
  },
];

/** Why a finding is not worth a reader's time, or undefined when it may be. */
export function whyNoise({ rule, severity, title, body, failure }: Finding, teamText = ''): string | undefined {
  const text = `${title}\n${body}`;
  // What a finding is about comes first; a request for tests at the end of a bug report is only its advice.
  const opening = `${title}\n${body.split(/(?<=[.!?])\s|\n/, 1)[0]}`;
  if (PRAISE.test(title) && !RESERVATION.test(text)) return 'it is praise';
  // A blocker that comes this far has shown its grounds.
  if (blocks(severity) && rule !== 'style') return undefined;
  if (NAMES_HARM.test(`${text}\n${failure ?? ''}`)) return undefined;
  if (CHORES.some(({ topic }) => topic.test(opening) && demands(teamText, topic))) return undefined;
  if (ADVICE.test(title) && !failure && !NAMES_CODE.test(text)) return 'it is generic advice';
  if (rule === 'security' || rule === 'performance') return undefined;
  return CHORES.find(({ asks }) => asks.test(opening))?.reason;
}

function demands(teamText: string, topic: RegExp): boolean {
  return teamText.split(/(?<=[.!?])\s|\n/).some((sentence) => topic.test(sentence) && !NO_DEMAND.test(sentence));
}
