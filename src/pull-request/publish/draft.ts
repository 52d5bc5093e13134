import type { Config } from '../../config/schema.js';
import type { ChangedFile } from '../../core/change.js';
import type { PullRequest } from '../../core/conversation.js';
import type { Report } from '../../core/report.js';
import type { BlobUrl } from '../../render/finding.js';
import type { State } from '../../review/state.js';
import type { Recalled } from '../state/recall.js';
import type { Standing } from './standing.js';

/** A finished review and the pull request as it stands: all that a plan is computed from. */
export interface Draft {
  report: Report;
  state: State;
  changeDigest: string;
  files: readonly ChangedFile[];
  config: Config;
  pullRequest: PullRequest;
  recalled: Recalled;
  standing: Standing;
  instance: string;
  blobUrl: BlobUrl;
  /** GitHub refused the inline comments of this review. */
  anchorsRefused?: boolean;
  /** GitHub refused this review's verdict, for this reason. */
  verdictRefusal?: string;
}
