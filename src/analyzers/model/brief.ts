import type { ChangedFile, Side } from '../../core/change.js';
import type { Place, Severity } from '../../core/finding.js';
import type { Status } from '../../core/report.js';
import type { Surroundings } from '../../core/surroundings.js';
import type { Policy } from './guidelines.js';

export interface EarlierFinding extends Place {
  id: string;
  severity: Severity;
  title: string;
  status: Status;
  endLine?: number;
  side?: Side;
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
  policy: Policy;
  surroundings: Surroundings;
  /** From team memory. */
  guidance: string[];
  earlier: EarlierFinding[];
  /** The rules and tools that ran on a file. */
  checksOn?(path: string): string[];
}
