import type { Node } from 'web-tree-sitter';
import { lineOf } from '../nodes.js';
import type { Arguments, Reference, Use } from './module.js';
import type { Scopes } from './scopes.js';

/** How many members and calls of one expression are followed. */
export const MAX_STEPS = 10;

/** A call or a member access, as a language reads it from its tree. */
export interface Access {
  node: Node;
  /** Before any alias is followed. */
  reference: Reference | undefined;
  /** The name after the last dot. */
  member?: Node;
  call?: Arguments;
  /** The class of the receiver is tested somewhere, so what it is declared as may not be what the call meets. */
  isNarrowed?: boolean;
}

export function useAt(node: Node, reference: Reference | undefined): Use {
  return { line: lineOf(node), endLine: node.endPosition.row + 1, reference };
}

export function useOf({ node, reference, member, call, isNarrowed }: Access, scopes: Scopes): Use {
  return {
    ...useAt(node, scopes.expand(reference, node.startIndex)),
    // In a chain of calls, each is on the line of its own name.
    line: lineOf(member ?? node),
    member: member?.text,
    call,
    guard: isNarrowed ? 'doubtful' : undefined,
  };
}
