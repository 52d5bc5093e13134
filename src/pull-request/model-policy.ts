import type { Config } from '../config/schema.js';
import type { PullRequest } from '../core/conversation.js';
import type { Gap } from '../core/ledger.js';
import type { PullRequestSnapshot } from './snapshot.js';

const DEPENDABOT = 'dependabot[bot]';

interface RunFacts {
  /** A comment started this run. */
  isCommand: boolean;
  isSuperseded: boolean;
  lacksKey: boolean;
  /** Whoever started the run. */
  actor?: string;
}

const barred = (reason: string, advice: string): Gap => ({ cause: 'not-allowed', reason, advice });

/** Why this run must not, or is not expected to, send code to the model. */
export function whyNoModel(
  { pullRequest, history, isReviewRequested }: PullRequestSnapshot,
  config: Pick<Config, 'provider' | 'review'>,
  { isCommand, isSuperseded, lacksKey, actor }: RunFacts,
): Gap | undefined {
  if (config.provider === 'none') {
    // Otherwise a command's run would turn "the model failed" into "complete".
    if (!isCommand || !history.state.model) return undefined;
    return barred(
      'no model in this workflow',
      "The commands workflow names no model, though the review's does. Give both the same provider, model and key.",
    );
  }
  const spared = whyRulesOnly(pullRequest, config.review.rulesOnly);
  if (spared) return spared;
  if (isSuperseded) {
    return barred('superseded by a newer commit', 'A newer commit has been pushed, and its run reviews the change.');
  }
  const { isFork, author, headSha } = pullRequest;
  if (isFork && config.review.forks === 'never') {
    return barred('from a fork', "A fork's code goes to no model unless review.forks allows it.");
  }
  if (isFork && config.review.forks === 'on-command' && !isReviewRequested) {
    const command = `/ai-review review ${headSha.slice(0, 12)}`;
    return barred(
      'from a fork',
      `A fork's code goes to the model once somebody with write access comments: ${command}`,
    );
  }

  // These runs get no secrets, so a missing key is nobody's mistake.
  if (lacksKey && isFork) {
    return barred("no key in a fork's run", "A fork's run gets no secrets, so the model was not asked.");
  }
  if (!lacksKey || (author !== DEPENDABOT && actor !== DEPENDABOT)) return undefined;
  return barred(
    'no key in a Dependabot run',
    'A Dependabot run has no Actions secrets, so the model was not asked. Add the key as a Dependabot secret.',
  );
}

export function whyRulesOnly(
  { author, baseRef }: PullRequest,
  { authors, baseBranches }: Config['review']['rulesOnly'],
) {
  const isAuthorNamed = authors.some((login) => fits(author.toLowerCase(), login.toLowerCase().replace(/^@/, '')));
  if (!isAuthorNamed && !baseBranches.some((branch) => fits(baseRef, branch))) return undefined;
  const which = isAuthorNamed ? 'this author' : 'this base branch';
  return barred(
    `rules only for ${which}`,
    `The config sends pull requests of ${which} to no model (review.rulesOnly).`,
  );
}

/** Only `*` is special, since a bot's login has brackets. */
function fits(name: string, pattern: string): boolean {
  const parts = pattern.split(/\*+/).map((part) => part.replace(/\W/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`).test(name);
}
