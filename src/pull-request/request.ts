import type { ConfigRequest } from '../config/load.js';
import type { PullRequest } from '../core/conversation.js';
import type { CodeHost } from '../hosts/host.js';
import type { Imports, ModelAccess } from '../review/setup.js';

/** A pull request, and how to tell the reviewer's posts on it. */
export interface PullRequestTarget {
  host: CodeHost;
  number: number;
  /** The `id` input, which keeps two workflows on one pull request apart; usually empty. */
  instance: string;
  /** The token is a person's who looks at what another account reviewed. */
  isObserver?: boolean;
  /** The id of the comment that started this run. */
  trigger?: number;
}

/** One review of a pull request, as the Action or `review-pr` asks for it. */
export interface PullRequestReviewOptions extends PullRequestTarget {
  access: ModelAccess;
  config: Pick<ConfigRequest, 'path' | 'file' | 'input' | 'overrides' | 'readRemote'>;
  readImports?(): Promise<Imports>;
  /** Loads the caller's code for the result, when there is time to spare. */
  loadOutput?(): Promise<unknown>;
  /** A folder that may hold a checkout. */
  workspace?: string;
  /** The pull request as the event describes it. Its head is the one that this job's check is attached to. */
  announced?: PullRequest;
  /** Set when this job is the pull request's own check, so that a command's run can find it again. */
  check?: { workflow: string; name: string };
  warn(line: string): void;
}
