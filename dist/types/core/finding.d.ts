import type { Side } from './change.js';
/** Most severe first. */
export declare const SEVERITIES: readonly ['critical', 'major', 'minor', 'info'];
export type Severity = (typeof SEVERITIES)[number];
/** Other tools' words for severities, as people and models type them. */
export declare const SEVERITY_ALIASES: Readonly<Record<string, Severity>>;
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
export declare function blocks(severity: Severity): boolean;
/** Sorts the most severe first. */
export declare function compareSeverity(a: Severity, b: Severity): number;
export declare function isSecret(finding: Pick<Finding, 'rule' | 'source'>): boolean;
/** A secret that only an earlier commit holds. Its line is that commit's, so it has no place in the diff. */
export declare const SECRET_IN_HISTORY = "secret/in-history";
export declare function isRubric({ rule }: Pick<Finding, 'rule'>): boolean;
/** The rule behind an id with variants: `secret` for `secret/github`. */
export declare function familyOf(rule: string): string;
export declare function rejectionOf({ path, line, title, severity }: Omit<Rejection, 'reason'>, reason: string): Rejection;
/** Every id holds a digit and a letter, so neither a word such as "facade" nor a number is taken for one. */
export declare function isFindingId(word: string): boolean;
