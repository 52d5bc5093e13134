import type { Side } from './change.js';

/** Most severe first. */
export const SEVERITIES = ['critical', 'major', 'minor', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Other tools' words for severities, as people and models type them. */
export const SEVERITY_ALIASES: Readonly<Record<string, Severity>> = { high: 'major', medium: 'minor', low: 'info' };

export interface Place {
  path: string;
  line: number;
}

/** One problem, whoever found it. Its text is untrusted Markdown until it is rendered. */
export interface Finding extends Place {
  /** A rule's id, an imported `tool/rule`, `rubric/ID`, or the category of a model's finding. */
  rule: string;
  source: 'rule' | 'model' | 'sarif';
  severity: Severity;
  endLine: number;
  side: Side;
  title: string;
  /** Why it matters and what to do. */
  body: string;
  /** The input or state that triggers the problem, and what then goes wrong. */
  failure?: string;
  /** Other places that the finding rests on, checked against the head. */
  evidence?: Place[];
  /** A replacement for line..endLine, which an empty one deletes. */
  fix?: string;
  /** True once `fix` is known to be safe to offer as a suggestion, false when it is not for exactly the quoted lines. */
  committable?: boolean;
  /** The id of the earlier finding that the model says this one restates. */
  sameAs?: string;
  traits?: Traits;
}

/** What an analyzer tells the policy step and tracking about a finding. None of it is reported. */
export interface Traits {
  /** A digest of the code at fault. It identifies moved code, and the code that a dismissal covers. */
  fingerprint?: string;
  /** Some of that code is on other lines than the finding's. */
  spansOtherLines?: boolean;
  /** It is about unsafe code, which matters less where only the project's developers run it. */
  relaxedInTests?: boolean;
  /** It stands in a test within a file of live code. */
  isInTest?: boolean;
  /** A request or a user visibly supplies the value. */
  isExposed?: boolean;
  /** The evidence is too weak for any setting to make it block. */
  isUnproven?: boolean;
  /** Removed lines that it rests on, as they were numbered before the change. */
  removedEvidence?: Place[];
}

/** A claim that was not kept, or was kept at a lower severity. */
export interface Rejection extends Place {
  title: string;
  reason: string;
  /** The severity that was claimed. */
  severity: Severity;
}

/** A finding that an `ai-review-ignore` comment silenced. */
export interface Silenced extends Place {
  rule: string;
  reason: string;
  /** The comment was added by this change. */
  isNew: boolean;
}

export function blocks(severity: Severity): boolean {
  return severity === 'critical' || severity === 'major';
}

/** Sorts the most severe first. */
export function compareSeverity(a: Severity, b: Severity): number {
  return SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);
}

export function isSecret(finding: Pick<Finding, 'rule' | 'source'>): boolean {
  return finding.source === 'rule' && familyOf(finding.rule) === 'secret';
}

/** A secret that only an earlier commit holds. Its line is that commit's, so it has no place in the diff. */
export const SECRET_IN_HISTORY = 'secret/in-history';

export function isRubric({ rule }: Pick<Finding, 'rule'>): boolean {
  return familyOf(rule) === 'rubric';
}

/** The rule behind an id with variants: `secret` for `secret/github`. */
export function familyOf(rule: string): string {
  return rule.replace(/\/.*/s, '');
}

export function rejectionOf({ path, line, title, severity }: Omit<Rejection, 'reason'>, reason: string): Rejection {
  return { path, line, title, severity, reason };
}

/** Every id holds a digit and a letter, so neither a word such as "facade" nor a number is taken for one. */
export function isFindingId(word: string): boolean {
  return /^[0-9a-f]{6}$/.test(word) && /\d/.test(word) && /[a-f]/.test(word);
}
