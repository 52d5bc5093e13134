import type { Finding } from '../core/finding.js';
import { emptyState, type State } from './state.js';

export interface Dismissal {
  id: string;
  by: string;
  note: string;
  how: 'command' | 'resolved-thread';
}

/** A finding's full text, which its record does not keep. */
export type FindingText = Pick<Finding, 'body' | 'failure' | 'fix' | 'committable'>;

/** What earlier runs, and people with write access, have left for this run. */
export interface History {
  state: State;
  /** By finding id. */
  texts: ReadonlyMap<string, FindingText>;
  dismissals: readonly Dismissal[];
  /** People's plain replies, by finding id. */
  replies: ReadonlyMap<string, string[]>;
  /** The findings whose thread is resolved and beyond the token's power to reopen. */
  resolvedThreads: ReadonlySet<string>;
  /** Somebody asked for every file to be read again, on a fresh budget. */
  fullPass: boolean;
  override?: { by: string; reason: string };
  /** Another tool has requested changes under the reviewer's login. */
  otherBlockStands: boolean;
}

export function historyOf(state: State = emptyState()): History {
  return {
    state,
    texts: new Map(),
    dismissals: [],
    replies: new Map(),
    resolvedThreads: new Set(),
    fullPass: false,
    otherBlockStands: false,
  };
}

/** What the team has taught the reviewer across pull requests. */
export interface TeamMemory {
  isMuted(finding: Pick<Finding, 'rule' | 'source' | 'severity'>): boolean;
  /** Rules that keep being accepted, the most accepted first. */
  favoured: string[];
  /** Lines for the model: what the team taught it, then why findings were dismissed, each newest first. */
  guidance: string[];
}
