import { findAssignments } from './assignments.js';
import type { Match } from './match.js';
import { allowsBareValues, isKeyFile } from './paths.js';
import { findPrivateKeys } from './private-keys.js';
import { findTokens } from './tokens.js';
import { findUrlPasswords } from './urls.js';

/**
 * Everything in a text that may be a credential, the most specific kinds first. Matches can overlap.
 * Without `eager`, work that could only yield `possible` matches is left out.
 */
export async function findSecrets(text: string, path: string, { eager }: { eager: boolean }): Promise<Match[]> {
  return [
    ...findPrivateKeys(text, { inKeyFile: isKeyFile(path), eager }),
    ...(await findTokens(text)),
    ...findUrlPasswords(text),
    ...findAssignments(text, { bareValues: allowsBareValues(path) }),
  ];
}
