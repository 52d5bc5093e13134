import type { Side } from './change.js';
import type { Place, Rejection, Severity } from './finding.js';

export const CATEGORIES = ['bug', 'security', 'performance', 'maintainability', 'testing', 'style'] as const;
export type Category = (typeof CATEGORIES)[number];

/** Most favourable first. */
export const RECOMMENDATIONS = ['approve', 'comment', 'request_changes'] as const;
export type Recommendation = (typeof RECOMMENDATIONS)[number];

/** A finding as the model states it, before anything about it has been checked. */
export interface Claim extends Place {
  severity: Severity;
  title: string;
  endLine?: number;
  side?: Side;
  category?: Category;
  body?: string;
  quote?: string;
  failure?: string;
  evidence: (Place & { quote: string })[];
  fix?: string;
  sameAs?: string;
}

export interface Answer {
  summary?: string;
  recommendation?: Recommendation;
  overallScore?: number;
  findings: Claim[];
  /** Findings too malformed to read. One without a readable severity counts as major. */
  unreadable: Rejection[];
  resolved: { id: string; reason?: string }[];
  rubrics: { id: string; pass: boolean; reason?: string; quote?: string }[];
}
