import type { Config } from '../../config/schema.js';
import type { PullRequest } from '../../core/conversation.js';
import { whyRulesOnly } from '../model-policy.js';
import type { AuthorisedCommand } from './authorise.js';

const USAGE =
  'The commands are `dismiss [ID] [note]`, `accept [ID]`, `autofix [ID] [@login]`, `ask TEXT`, `learn TEXT`, ' +
  '`review [SHA]` and `override [SHA] REASON`, each after `/ai-review`.';

/** Why a command cannot be carried out as it was typed, as Markdown. `knownIds` are the pull request's findings. */
export function validateCommand(
  command: AuthorisedCommand,
  pullRequest: PullRequest,
  config: Config,
  knownIds: ReadonlySet<string>,
): string | undefined {
  const { verb, text, findingIds } = command;
  const unknown = findingIds.find((id) => !knownIds.has(id));
  const sha = pullRequest.headSha.slice(0, 12);
  const needsSha = (rest: string) => `This holds for one commit, so name it: \`/ai-review ${verb} ${sha}${rest}\`.`;
  switch (verb) {
    case undefined:
      return USAGE;
    case 'dismiss':
    case 'accept':
    case 'autofix':
      if (findingIds.length === 0) return `Name the finding, as in \`/ai-review ${verb} ID\`, or reply in its thread.`;
      return unknown && `There is no finding \`${unknown}\` here. The summary lists the ids.`;
    case 'ask':
      return text ? undefined : 'Put the question after `/ai-review ask`.';
    case 'learn':
      if (!config.memory.enabled) return 'Team memory is off. Turn it on with `memory: {enabled: true}` in the config.';
      return text ? undefined : 'Put what to remember after `/ai-review learn`.';
    case 'review':
      if (command.head !== pullRequest.headSha) return needsSha('');
      if (config.provider !== 'none' && whyRulesOnly(pullRequest, config.review.rulesOnly)) {
        return 'The rules have run again. `review.rulesOnly` in the config keeps this pull request from the model.';
      }
      return pullRequest.isFork && config.provider !== 'none' && config.review.forks === 'never'
        ? "A fork's code goes to no model here. `review: {forks: on-command}` in the config allows it on this command."
        : undefined;
    case 'override':
      if (!text) return `An override needs a reason: \`/ai-review override ${sha} <reason>\`.`;
      return command.head === pullRequest.headSha ? undefined : needsSha(' <reason>');
  }
}
