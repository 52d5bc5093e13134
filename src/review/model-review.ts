import type { Finding, Rejection } from '../core/finding.js';
import type { ModeUsed } from '../core/surroundings.js';
import type { Verdict } from './state.js';

/** What the model contributes to a run, after its claims were checked. */
export interface ModelReview {
  findings: Finding[];
  dropped: Rejection[];
  demoted: Rejection[];
  /** The ids that it declared resolved, each with the patches that it was reading. */
  resolved: Map<string, string[]>;
  /** On the present patches, from this run and earlier ones. */
  verdicts: Verdict[];
  /** Read in this run. */
  read: Set<string>;
  /** Read by an earlier run, with the same patch and settings. */
  unchanged: Set<string>;
  /** Not read, with a few words on why. */
  uncovered: Map<string, string>;
  /** An answer was needed and none came. */
  failed: boolean;
  /** The head's text of the files that findings cite. */
  evidence: Map<string, string>;
  names: string[];
  summary?: string;
  advice: string[];
  notes: string[];
  mode?: ModeUsed;
}

export function noModelReview(): ModelReview {
  return {
    findings: [],
    dropped: [],
    demoted: [],
    verdicts: [],
    names: [],
    advice: [],
    notes: [],
    failed: false,
    resolved: new Map(),
    read: new Set(),
    unchanged: new Set(),
    uncovered: new Map(),
    evidence: new Map(),
  };
}
