import type { LinkedIssue, PullRequest } from '../core/conversation.js';
import type { Gap } from '../core/ledger.js';
import type { History, TeamMemory } from './history.js';

/** What is known about a change beside its code. */
export interface Background {
  title: string;
  description: string;
  pullRequest?: PullRequest;
  /** Called only when the model has something to read. */
  linkedIssues?(): Promise<LinkedIssue[]>;
  history?: History;
  /** Reads the history again, since people and other runs go on writing while a review takes place. */
  refreshHistory?(): Promise<History>;
  memory?: TeamMemory;
  /** Why the model may not read this change. It makes coverage partial, not failed. */
  modelBarred?: Gap;
}
