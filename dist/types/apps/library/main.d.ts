/** All that the package exports. Its declarations are generated, and may refer to nothing outside src/core. */
import type { Report } from '../../core/report.js';
import type { ReviewOptions } from '../../core/review-options.js';
export type { Severity } from '../../core/finding.js';
export type { Coverage, Decision, Lane, Report, ReportedFile, ReportedFinding, Usage } from '../../core/report.js';
export type { ReviewOptions } from '../../core/review-options.js';
/**
 * Reviews a change in a local repository, and resolves to the report that `--format json` prints. A blocker, or a model
 * that gave no answer, is in the report; it rejects only when the review could not run or was cancelled.
 */
export declare const review: (options?: ReviewOptions) => Promise<Report>;
