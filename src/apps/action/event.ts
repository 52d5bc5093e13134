import * as z from 'zod';
import { GHOST, PULL_REQUEST_NUMBER, type PullRequest } from '../../core/conversation.js';
import { UserError } from '../../core/errors.js';
import { parseCommand } from '../../pull-request/commands/parse.js';

const side = z.object({
  sha: z.string().nullish(),
  ref: z.string().nullish(),
  repo: z.object({ full_name: z.string().nullish() }).nullish(),
});

const payloadSchema = z.object({
  number: z.int().optional(),
  ref: z.string().optional(),
  before: z.string().optional(),
  after: z.string().optional(),
  repository: z.object({ default_branch: z.string().optional() }).optional(),
  issue: z.object({ number: z.int(), pull_request: z.unknown().optional() }).optional(),
  comment: z.object({ id: z.number(), body: z.string().nullish() }).optional(),
  pull_request: z
    .object({
      number: z.int().optional(),
      title: z.string().nullish(),
      body: z.string().nullish(),
      state: z.string().nullish(),
      draft: z.boolean().nullish(),
      user: z.object({ login: z.string() }).nullish(),
      head: side.optional(),
      base: side.optional(),
    })
    .optional(),
});

/** What an event asks of the Action. */
export type EventTask =
  | { kind: 'review'; number: number; announced?: PullRequest; trigger?: number; isRequiredCheck: boolean }
  | { kind: 'index'; revision: string }
  | { kind: 'pass'; why: string };

export function taskFor(eventName: string, payload: unknown, repository: string, numberInput: string): EventTask {
  const parsed = payloadSchema.safeParse(payload);
  if (!parsed.success) throw new UserError(`The event is not in GitHub's format: ${z.prettifyError(parsed.error)}`);
  const { issue, comment, pull_request: pull, ...event } = parsed.data;
  if (eventName === 'merge_group') {
    return { kind: 'pass', why: 'A merge queue is not reviewed again: each of its pull requests had its own review.' };
  }
  if (numberInput && !PULL_REQUEST_NUMBER.test(numberInput)) {
    throw new UserError(`pr-number must be a pull request's number, not ${JSON.stringify(numberInput)}.`);
  }
  const own = issue?.pull_request ? issue.number : pull && (pull.number ?? event.number);
  const number = numberInput ? Number(numberInput.replace('#', '')) : own;
  // Only this event's job is detached from the head. Any other could stand in for the required check, so it reviews.
  if (eventName === 'issue_comment' && (number === undefined || !parseCommand(comment?.body ?? ''))) {
    return { kind: 'pass', why: 'The comment is no /ai-review command on a pull request.' };
  }
  if (number !== undefined) {
    const isRequiredCheck = number === own && (eventName === 'pull_request' || eventName === 'pull_request_target');
    const described = isRequiredCheck && pull ? describe(pull, number, repository) : undefined;
    const announced = described && { ...described, previousHeadSha: event.before };
    return { kind: 'review', number, announced, trigger: comment?.id, isRequiredCheck };
  }
  if (eventName === 'push' && event.ref === `refs/heads/${event.repository?.default_branch}`) {
    return { kind: 'index', revision: event.after ?? event.ref };
  }
  throw new UserError(
    `There is no pull request in this ${eventName || 'unnamed'} event. Run the workflow on pull_request, or set pr-number.`,
  );
}

/** A hand-made event may give refs where GitHub gives SHAs. */
function describe(
  pull: NonNullable<z.output<typeof payloadSchema>['pull_request']>,
  number: number,
  repository: string,
) {
  const { head, base } = pull;
  const [headSha, baseRef] = [head?.sha || head?.ref, base?.ref || base?.sha];
  if (!headSha || !baseRef) return undefined;
  const headRepository = head?.repo?.full_name?.toLowerCase();
  const baseRepository = (base?.repo?.full_name ?? repository).toLowerCase();
  return {
    number,
    headSha,
    baseRef,
    baseSha: base?.sha ?? '',
    title: pull.title ?? '',
    description: pull.body ?? '',
    author: pull.user?.login ?? GHOST,
    isOpen: pull.state !== 'closed',
    isDraft: pull.draft ?? false,
    isFork: head?.repo === null || (headRepository !== undefined && headRepository !== baseRepository),
  };
}
