import { UserError } from '../../core/errors.js';
import { count } from '../../core/text.js';
import type { GitHub } from './client.js';
import { type Failure, rateLimitWait } from './failure.js';

export type GitHubErrorKind =
  | 'forbidden'
  | 'verdict-refused'
  | 'bad-anchor'
  | 'not-found'
  | 'unauthorized'
  | 'rate-limited'
  | 'unavailable'
  | 'invalid';

export class GitHubError extends UserError {
  override readonly name = 'GitHubError';

  constructor(
    readonly kind: GitHubErrorKind,
    message: string,
    readonly failure: Failure,
  ) {
    super(message);
  }
}

export function isGitHubError(error: unknown, ...kinds: GitHubErrorKind[]): error is GitHubError {
  return error instanceof GitHubError && (kinds.length === 0 || kinds.includes(error.kind));
}

/** A `catch` handler that turns these kinds of error into undefined. */
export function ignoring(...kinds: GitHubErrorKind[]): (error: unknown) => undefined {
  return (error) => {
    if (!isGitHubError(error, ...kinds)) throw error;
    return undefined;
  };
}

export interface Operation {
  /** Completes "Could not …". */
  action: string;
  /** As a workflow's `permissions` spells it. */
  permission: string;
  /** The way out of any refusal, where the permission is not the only cause. */
  whenRefused?: string;
}

type Diagnosis = [kind: GitHubErrorKind, advice: string];

/** A 422 has no code, so only its wording tells these apart. Anchors have had two generations of it. */
const UNPROCESSABLE: [RegExp, ...Diagnosis][] = [
  [
    /not permitted to approve/i,
    'verdict-refused',
    'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General.',
  ],
  [/your own pull request/i, 'verdict-refused', 'A verdict needs a token of someone other than the author.'],
  [/one pending review/i, 'invalid', "Submit or discard the pending review of the token's owner."],
  [
    /could not be resolved|review.thread|part of the (diff|same hunk)|diff.hunk|(path|position) is invalid/i,
    'bad-anchor',
    'A comment is on a line that GitHub does not show in the diff.',
  ],
  [/commit/i, 'invalid', 'The reviewed commit may have been force-pushed away; review the new head.'],
];

export function explain(github: GitHub, operation: Operation, failure: Failure): GitHubError {
  const [kind, advice] = diagnose(github, operation, failure);
  const cause = failure.how === 'refused' ? `${failure.status} ${failure.detail}`.trim() : failure.detail;
  const place = `${github.owner}/${github.repo}`;
  return new GitHubError(kind, `Could not ${operation.action} in ${place} (GitHub: ${cause}). ${advice}`, failure);
}

function diagnose(github: GitHub, { permission, whenRefused }: Operation, failure: Failure): Diagnosis {
  const wait = rateLimitWait(failure);
  const giveToken = 'Give a token: the github-token input, or GITHUB_TOKEN on the command line.';
  if (wait !== undefined) {
    const retry = `Run again in ${count(Math.max(1, Math.ceil(wait / 60_000)), 'minute')}.`;
    return ['rate-limited', github.hasToken ? retry : giveToken];
  }
  if (failure.how === 'unreachable' || failure.how === 'garbled') {
    return ['unavailable', 'Check the network, the proxy settings and GITHUB_API_URL.'];
  }
  if (failure.how !== 'refused' || failure.status >= 500) return ['unavailable', 'Run again when GitHub is back.'];

  const { status, detail } = failure;
  if (status === 401)
    return ['unauthorized', github.hasToken ? 'Replace the token: it is wrong or expired.' : giveToken];
  if (whenRefused) return ['forbidden', whenRefused];
  if (/issues (are|has been) disabled/i.test(detail)) return ['forbidden', 'Turn on Issues under Settings > General.'];
  if (/via a GitHub App/i.test(detail)) return ['forbidden', "Use a workflow's token or an App's, not a personal one."];
  if (status === 403) return ['forbidden', github.hasToken ? `Give the token \`${permission}\`.` : giveToken];
  if (status === 404 || status === 410) {
    const access = github.hasToken ? `the token has \`${permission}\` there` : 'is public, or give a token';
    return ['not-found', `Check that it exists and ${access}.`];
  }
  const known = UNPROCESSABLE.find(([wording]) => wording.test(detail));
  return known ? [known[1], known[2]] : ['invalid', 'Run again, and report it as a bug if it stays.'];
}
