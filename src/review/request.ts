import type { Selection } from '../change/select/select.js';
import type { LoadedConfig } from '../config/load.js';
import type { Change } from '../core/change.js';
import type { PullRequest } from '../core/conversation.js';
import type { SyntaxParser } from '../languages/parser.js';
import type { ModelSession } from '../llm/session.js';
import { type Directives, noDirectives } from '../pull-request/commands/directives.js';
import type { Tally } from '../pull-request/memory/tally.js';
import { emptyState, type State } from './state.js';
import type { ChangeMap } from './track/code-map.js';

/** What earlier runs and people have left on a pull request. */
export interface History {
  state: State;
  directives: Directives;
  /** The full text of earlier findings, by id, where a comment keeps it. */
  explanations: ReadonlyMap<string, string>;
  /** Another tool has requested changes under the reviewer's login. */
  otherBlockStands: boolean;
}

export function noHistory(): History {
  return { state: emptyState(), directives: noDirectives(), explanations: new Map(), otherBlockStands: false };
}

export interface ReviewRequest {
  change: Change;
  settings: LoadedConfig;
  title: string;
  description: string;
  /** Absent when no provider is named. */
  session?: ModelSession;
  /** Why the model may not read this change, and the way out. It makes coverage partial, not failed. */
  modelWithheld?: { reason: string; advice: string };
  /** Other tools' results, and the folder that their paths start from. */
  sarif?: { logs: { name: string; bytes: Uint8Array }[]; root: string };
  cacheDir: string;
  /** The token and keys of this run, which no output may hold. */
  knownSecrets: string[];
  pullRequest?: PullRequest;
  history?: History;
  /** Reads the history again, since people and other runs go on writing while a review takes place. */
  refreshHistory?(): Promise<History>;
  memory?: Tally;
}

/** A request, with what every stage after file selection shares. */
export interface Run extends ReviewRequest {
  history: History;
  selection: Selection;
  parser: SyntaxParser;
  map: ChangeMap;
  /** Identifies the patches as they stand, whatever commits carry them. */
  changeDigest: string;
}
