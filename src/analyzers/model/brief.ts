import type { Guideline } from '../../config/guidelines.js';
import type { ChangedFile, Side, Tree } from '../../core/change.js';
import type { CodeContext } from '../../core/context.js';
import type { LinkedIssue } from '../../core/conversation.js';
import type { Place, Severity } from '../../core/finding.js';
import type { Status } from '../../core/report.js';

export interface EarlierFinding extends Place {
  id: string;
  severity: Severity;
  title: string;
  status: Status;
  endLine?: number;
  side?: Side;
  /** The code of a finding on the left side, which the head no longer has. */
  removedCode?: string;
  failure?: string;
  evidence?: Place[];
  /** From people with write access. */
  replies: string[];
}

/** Everything that the model may be told about a change. */
export interface Brief {
  /** Riskiest first, and already redacted. All other text is redacted on its way into the prompt. */
  files: ChangedFile[];
  /** Changed, but not to be read now. */
  otherPaths: string[];
  title: string;
  description: string;
  guidelines: readonly Guideline[];
  codeContext: CodeContext;
  /** From team memory. */
  guidance: string[];
  earlier: EarlierFinding[];
  /** The head. A diff file has none. */
  after?: Tree;
  /** The ids of the rules that ran on a file. */
  checksOn?(path: string): readonly string[];
  /** The issues that the pull request closes. */
  issues?: readonly LinkedIssue[];
  /** What the model said of the pull request, and of each of `otherPaths`, when it last read them. */
  earlierSummary?: string;
  otherSummaries?: ReadonlyMap<string, string>;
}
