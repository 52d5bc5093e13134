import { findAssignments } from './assignments.js';
import { findInBase64, findInEscapes } from './encoded.js';
import { findAfterLeads } from './leads.js';
import { findLogins } from './logins.js';
import type { Match } from './match.js';
import { isPublicKey, withoutSealed } from './not-secret.js';
import { allowsBareValues, isKeyFile } from './paths.js';
import { findPrivateKeys } from './private-keys.js';
import { findTokens } from './tokens.js';
import { findUrlPasswords } from './urls.js';

/**
 * Everything in a text that may be a credential, the most specific kinds first. Matches can overlap.
 * Without `eager`, work that could only yield `possible` matches is left out.
 */
export async function findSecrets(text: string, path: string, { eager }: { eager: boolean }): Promise<Match[]> {
  const findDecoded = (decoded: string) => findAsWritten(decoded, '', false);
  return [
    ...(await findAsWritten(text, path, eager)),
    ...(await findInBase64(text, findDecoded)),
    ...(await findInEscapes(text, findDecoded)),
  ];
}

async function findAsWritten(text: string, path: string, eager: boolean): Promise<Match[]> {
  const matches = [
    ...findPrivateKeys(text, { inKeyFile: isKeyFile(path), eager }),
    ...(await findTokens(text)),
    ...findUrlPasswords(text),
    ...findLogins(text),
    ...findAssignments(text, { bareValues: allowsBareValues(path) }),
    ...findAfterLeads(text),
  ];
  return withoutSealed(matches, text).map((match) =>
    ['google', 'token'].includes(match.kind) && isPublicKey(match, text) ? { ...match, confidence: 'possible' } : match,
  );
}
