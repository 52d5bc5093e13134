import type { Side } from './change.js';
import type { Place, Rejection, Severity } from './finding.js';
export declare const CATEGORIES: readonly ['bug', 'security', 'performance', 'maintainability', 'testing', 'style'];
export type Category = (typeof CATEGORIES)[number];
/** Most favourable first. */
export declare const RECOMMENDATIONS: readonly ['approve', 'comment', 'request_changes'];
export type Recommendation = (typeof RECOMMENDATIONS)[number];
/** A finding as the model states it, before anything about it has been checked. Its path may be empty, and its line 0. */
export interface Claim extends Place {
    severity: Severity;
    title: string;
    endLine?: number;
    side?: Side;
    category?: Category;
    body?: string;
    quote?: string;
    failure?: string;
    evidence: (Place & {
        quote: string;
    })[];
    fix?: string;
    sameAs?: string;
}
/** A failure that the model suspects and cannot prove from what it was shown. It never blocks. */
export interface OpenQuestion extends Place {
    question: string;
    /** What would settle it. */
    check: string;
}
/** A claim that has no line in the diff to stand on, and is too important to pass over in silence. */
export interface UnplacedClaim extends Rejection {
    body: string;
}
/** One line of the walkthrough. */
export interface FileSummary {
    path: string;
    summary: string;
}
/** What the model has to say beside its findings. None of it blocks. */
export interface Remarks {
    questions: OpenQuestion[];
    unplaced: UnplacedClaim[];
    changes: FileSummary[];
}
export interface Answer {
    summary?: string;
    recommendation?: Recommendation;
    overallScore?: number;
    findings: Claim[];
    /** Findings too malformed to read. One without a readable severity counts as major. */
    unreadable: Rejection[];
    questions: OpenQuestion[];
    changes: FileSummary[];
    /** `quote` is the changed code that fixes the finding. */
    resolved: {
        id: string;
        reason?: string;
        path?: string;
        quote?: string;
    }[];
    rubrics: {
        id: string;
        pass: boolean;
        reason?: string;
        quote?: string;
    }[];
}
