import type { Remarks } from '../../core/answer.js';
import type { ChangedFile } from '../../core/change.js';
import type { ModeUsed } from '../../core/context.js';
import type { Finding, Rejection } from '../../core/finding.js';
import type { Analysis } from '../../core/ledger.js';
import type { Usage } from '../../core/report.js';
import type { Context } from '../open-context.js';
import type { Assessment, FindingRecord } from '../state.js';
import type { ChangeMap } from '../track/code-map.js';

/** What the run has established by the time that the model is asked. */
export interface ModelInput {
  reviewed: readonly ChangedFile[];
  diff: ChangeMap;
  context: Context;
  known: {
    analyses: readonly Analysis[];
    /** The analyses' findings, after the policy step. */
    findings: readonly Finding[];
    /** Why the change needs a person's approval, whatever the model thinks of it. */
    forPeople: readonly string[];
    /** The findings of earlier runs. */
    records: readonly FindingRecord[];
  };
}

/** What the model contributes to a run, after its claims were checked. */
export interface ModelReview extends Analysis {
  dropped: Rejection[];
  demoted: Rejection[];
  /** The findings that it showed to be fixed, by id, each with the keys of the new lines that fix it. */
  resolved: Map<string, string[]>;
  /** Of the present patches, from this run and earlier ones. */
  assessments: Assessment[];
  /** The head's text of the files that findings cite. */
  evidence: Map<string, string>;
  names: string[];
  /** Of the whole change as it now stands. */
  summary?: string;
  /** From this run and earlier ones. */
  remarks: Remarks;
  mode: ModeUsed;
  /** Absent when no provider is named. */
  usage?: Usage;
  /** The caps start again from nothing. */
  hasFreshBudget: boolean;
}
