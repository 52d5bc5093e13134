import { unique } from '../core/collections.js';
import type { LinkedIssue } from '../core/conversation.js';
import { isHostError } from '../hosts/errors.js';
import type { CodeHost } from '../hosts/host.js';

const MOST_ISSUES = 3;
const CLOSING =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+(?:https?:\/\/[^\s/]+\/([\w.-]+\/[\w.-]+)\/issues\/|([\w.-]+\/[\w.-]+)?#|GH-)(\d{1,9})\b/gi;
/** A template's example stands in a comment or in code, and closes nothing. */
const NOT_PROSE = /<!--.*?(?:-->|$)|```.*?(?:```|$)|`[^`\n]*`/gs;

/** The issues of `repository` that a description closes with a keyword. */
export function closedIssueNumbers(description: string, repository: string): number[] {
  const references = [...description.replace(NOT_PROSE, ' ').matchAll(CLOSING)];
  const own = references.filter(
    ([, inUrl, named]) => (inUrl ?? named ?? repository).toLowerCase() === repository.toLowerCase(),
  );
  return unique(own.map((reference) => Number(reference[3]))).slice(0, MOST_ISSUES);
}

/** They only add to what the model knows, so a review goes on without one that cannot be read. */
export async function readLinkedIssues(
  host: CodeHost,
  description: string,
  warn: (line: string) => void,
): Promise<LinkedIssue[]> {
  const issues = closedIssueNumbers(description, host.repository).map((number) =>
    host.issues.read(number).catch((error: unknown) => {
      if (!isHostError(error)) throw error;
      warn(`Issue #${number} was not shown to the model. ${error.message}`);
      return undefined;
    }),
  );
  return (await Promise.all(issues)).filter((issue) => issue !== undefined);
}
