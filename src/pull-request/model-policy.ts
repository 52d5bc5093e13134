import type { Config } from '../config/schema.js';
import type { Gap } from '../core/ledger.js';
import type { Job } from './job.js';
import type { Snapshot } from './listen.js';

const DEPENDABOT = 'dependabot[bot]';

type Withheld = Omit<Gap, 'cause'> | undefined;

/** Why this run must not send code to the model, if so. */
export function modelBarred(
  job: Job,
  { conversation, history, directives }: Snapshot,
  config: Config,
  head: string | null,
): Withheld {
  const { pullRequest } = conversation;
  const { forks } = config.review;
  if (config.provider === 'none') {
    // Otherwise a command's run would turn "the model failed" into "complete".
    if (job.trigger === undefined || !history.state.model) return undefined;
    const advice =
      "The commands workflow names no model, though the review's does. Give both the same provider, model and key.";
    return { reason: 'no model in this workflow', advice };
  }
  if (head !== pullRequest.headSha) {
    return {
      reason: 'superseded by a newer commit',
      advice: 'A newer commit has been pushed, and its run reviews the change.',
    };
  }
  if (!pullRequest.isFork || forks === 'always' || (forks === 'on-command' && directives.headReleased))
    return undefined;
  const advice =
    forks === 'never'
      ? "A fork's code goes to no model unless review.forks allows it."
      : `A fork's code goes to the model once somebody with write access comments: /ai-review review ${head.slice(0, 12)}`;
  return { reason: 'from a fork', advice };
}

/** GitHub gives these runs no secrets, so a missing key is expected and nobody's mistake. */
export function keyWithheld(job: Job, { conversation: { pullRequest } }: Snapshot): Withheld {
  if (pullRequest.isFork) {
    return {
      reason: "no key in a fork's run",
      advice: "GitHub gives a fork's run no secrets, so the model was not asked.",
    };
  }
  if (pullRequest.author !== DEPENDABOT && job.access.env.GITHUB_ACTOR !== DEPENDABOT) return undefined;
  const advice =
    'A Dependabot run has no Actions secrets, so the model was not asked. Add the key as a Dependabot secret.';
  return { reason: 'no key in a Dependabot run', advice };
}
