import type { Remarks } from './answer.js';
import type { ModeUsed } from './context.js';
import type { Finding, Rejection, Silenced } from './finding.js';
export type Decision = 'APPROVE' | 'COMMENT' | 'REQUEST_CHANGES';
export type Lane = 'auto' | 'review' | 'block';
export type Coverage = 'complete' | 'partial' | 'failed';
export declare const FORMATS: readonly ['text', 'json', 'markdown', 'sarif', 'agent', 'gitlab'];
export type Format = (typeof FORMATS)[number];
export declare const STATUSES: readonly ['open', 'fixed', 'dismissed'];
export type Status = (typeof STATUSES)[number];
/**
 * `code-gone`: its code left the change. `not-reported`: its check ran again and no longer reports it.
 * `fixed-elsewhere`: the model quoted new code that fixes it. `silenced`: an ignore comment covers it.
 * `settings`: the base branch's settings now exempt it. `dismissed`: a person dismissed it.
 */
export declare const CLOSING_REASONS: readonly ['code-gone', 'not-reported', 'fixed-elsewhere', 'silenced', 'settings', 'dismissed'];
export type ClosingReason = (typeof CLOSING_REASONS)[number];
export interface ReportedFinding extends Omit<Finding, 'sameAs' | 'traits'> {
    id: string;
    status: Status;
    /** Open, and critical or major. */
    blocking: boolean;
    /** Why it is no longer open. */
    closedBecause?: ClosingReason;
    dismissal?: {
        by: string;
        note: string;
    };
}
export interface ReportedFile {
    path: string;
    status: 'reviewed' | 'rules-only' | 'skipped';
    reason: string | null;
    added: number;
    removed: number;
    /** What makes the path risky, such as "auth". */
    risks: string[];
    /** The ids of the rules and imported tools that ran on this file. */
    checks: string[];
    /** Something that was configured did not run on this file. */
    uncovered: boolean;
}
/** What one run spent. */
export interface Usage {
    calls: number;
    inputTokens: number;
    outputTokens: number;
    toolCalls: number;
    /** The estimated tokens of all tool output. */
    toolTokens: number;
    /** Null without prices. */
    dollars: number | null;
}
/** The public result of a review: `--format json` and the `report-path` output. */
export interface Report extends Remarks {
    version: 1;
    base: string | null;
    head: string | null;
    /** Set when the review was limited to these paths. The report says nothing of any other. */
    paths?: string[];
    decision: Decision;
    lane: Lane;
    coverage: Coverage;
    findings: ReportedFinding[];
    dropped: Rejection[];
    demoted: Rejection[];
    silenced: Silenced[];
    /** Findings that team memory kept out of the report. */
    muted: {
        rule: string;
        count: number;
    }[];
    /** Riskiest first. */
    files: ReportedFile[];
    /** The ids of the rules and imported tools that ran on at least one file. */
    checks: string[];
    mode: ModeUsed;
    usage: Usage;
    /** Null when no provider is named. */
    model: {
        names: string[];
        summary: string | null;
        recommendation: string | null;
        score: number | null;
    } | null;
    /** Why coverage is not complete, each with its way out. Plain text. */
    gaps: string[];
    /** Why an enabled auto-approval was withheld. Markdown. */
    withheld: string[];
    /** Who let this head pass despite its coverage. */
    override: {
        by: string;
        reason: string;
    } | null;
    /** Anything else that the reader should know. Plain text. */
    notes: string[];
}
