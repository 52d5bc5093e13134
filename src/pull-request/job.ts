import type { ConfigRequest } from '../config/load.js';
import type { PullRequest } from '../core/conversation.js';
import type { Imports, ModelAccess } from '../review/setup.js';
import type { Target } from './listen.js';

/** One review of a pull request, as the Action or `review-pr` asks for it. */
export interface Job extends Target {
  token?: string;
  access: ModelAccess;
  config: Pick<ConfigRequest, 'path' | 'file' | 'overrides'>;
  sarif?: Imports;
  /** A folder that may hold a checkout. */
  workspace?: string;
  /** The pull request as the event describes it. Its head is the one that this job's check is attached to. */
  announced?: PullRequest;
  /** Set when this job is the pull request's own check, so that a command's run can find it again. */
  check?: { workflow: string; name: string };
  warn(line: string): void;
}
