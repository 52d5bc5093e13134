import type { Conversation, Post, Thread } from '../../core/conversation.js';
import { isFindingId } from '../../core/finding.js';
import { digest } from '../../core/text.js';
import { hasAnyMarker } from '../state/markers.js';

export const VERBS = ['dismiss', 'accept', 'autofix', 'ask', 'learn', 'review', 'override'] as const;
type Verb = (typeof VERBS)[number];

export interface Command {
  /** Changes when the author edits the comment, so that a corrected command counts as a new one. */
  key: string;
  /** Undefined when the word after `/ai-review` is no command. */
  verb: Verb | undefined;
  findingId?: string;
  sha?: string;
  /** The note, question, reason or login that follows. */
  text: string;
  post: Post;
  thread?: Thread;
  /** It is no command, but a reply in a finding's thread that may deserve an answer. */
  isPlainReply?: boolean;
}

/** A short one needs a digit, since a reason may start with a word such as "defaced". */
function isSha(word: string): boolean {
  return /^[0-9a-f]{7,64}$/.test(word) && (/\d/.test(word) || word.length > 8);
}

/** The first command in a comment. Quoted lines and code blocks only talk about commands. */
export function parseCommand(body: string): Pick<Command, 'verb' | 'findingId' | 'sha' | 'text'> | undefined {
  const lines = body.split(/\r?\n/);
  let inCode = false;
  const start = lines.findIndex((line) => {
    if (/^ {0,3}(```|~~~)/.test(line)) inCode = !inCode;
    return !inCode && /^ {0,3}\/ai-review(\s|$)/i.test(line);
  });
  if (start < 0 || hasAnyMarker(body)) return undefined;

  const [, afterName] = firstWord(lines.slice(start).join('\n'));
  const [word, rest] = firstWord(afterName);
  const verb = VERBS.find((known) => known === word);
  const [argument, text] = firstWord(rest);
  if (verb === 'review' || verb === 'override') {
    if (isSha(argument)) return { verb, sha: argument, text };
  } else if (verb !== 'learn' && isFindingId(argument)) {
    return { verb, findingId: argument, text };
  }
  return { verb, text: rest };
}

/** The first word in lower case, without the punctuation that people put around it, and the rest. */
function firstWord(text: string): [string, string] {
  const [word = ''] = text.trim().split(/\s/, 1);
  const bare = word.toLowerCase().replace(/^[`#]{1,2}|[`:,.]{1,2}$/g, '');
  return [bare, text.trim().slice(word.length).trim()];
}

/** Every command on a pull request, oldest first, whoever gave it. */
export function readCommands(conversation: Conversation): Command[] {
  const posts = [
    ...conversation.comments.map((post) => ({ post, thread: undefined })),
    ...conversation.threads.flatMap((thread) => thread.comments.map((post) => ({ post, thread }))),
  ];
  return posts
    .flatMap(({ post, thread }) => {
      const parsed = post.editedByOther ? undefined : parseCommand(post.body);
      return parsed ? [{ ...parsed, key: digest([post.id, post.body], 10), post, thread }] : [];
    })
    .sort((a, b) => Date.parse(a.post.createdAt) - Date.parse(b.post.createdAt));
}
