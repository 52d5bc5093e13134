import { type Conversation, isBot, type Post, type Thread } from '../../core/conversation.js';
import { digest } from '../../core/text.js';
import { hasAnyMarker, withoutMarkers } from '../state/markers.js';
import type { OwnThread } from '../state/own-posts.js';
import { type Command, parseCommand } from './parse.js';

const ACKNOWLEDGEMENTS =
  /\b(?:thanks?|thank you|thx|ty|(?:good|nice|great) (?:catch|point|find|spot)|done|fixed|addressed|resolved|will (?:do|fix)|ok(?:ay)?|ack|agreed?|lgtm|makes sense|got it|you'?re right|(?:in )?[0-9a-f]{7,40}|a lot|it|this|that|now|good|nice|great)\b|:\w+:|[^\p{L}?]/giu;

export function isPlainReply(post: Post): boolean {
  return !post.editedByOther && !hasAnyMarker(post.body) && !parseCommand(post.body);
}

/**
 * The last word in each finding's thread, where it may be a question or an objection for the reviewer. It is treated as
 * an `ask` that the model is free to leave unanswered. Thanks, and words addressed to somebody else, cost no call.
 */
export function repliesToConsider(threads: readonly OwnThread[]): Command[] {
  return threads.flatMap(({ thread, comment }): Command[] => {
    const post = thread.comments.at(-1);
    if (!post || post === comment || isBot(post.author) || !isPlainReply(post)) return [];
    const said = post.body.replace(/^>.*|```[\s\S]*?```|`[^`\n]*`/gm, (code) => (code.startsWith('>') ? '' : 'code'));
    const ownNames = ['ai-review', comment.author.replace('[bot]', '').toLowerCase()];
    const mentioned = Array.from(said.matchAll(/(?<![\w/])@([\w-]+)/g), ([, login = '']) => login.toLowerCase());
    const isForOthers = mentioned.length > 0 && !mentioned.some((login) => ownNames.includes(login));
    if (isForOthers || said.replace(ACKNOWLEDGEMENTS, '') === '') return [];
    return [{ key: digest([post.id, post.body], 10), verb: 'ask', text: post.body, post, thread, isPlainReply: true }];
  });
}

/** What people with write access and the reviewer said before a question: in its thread, or in earlier questions. */
export function exchangeBefore(
  post: Post,
  thread: Thread | undefined,
  conversation: Conversation,
  isHeard: (login: string) => boolean,
): string[] {
  const isExchange = ({ body }: Post) => parseCommand(body)?.verb === 'ask' || body.startsWith('<!-- ai-review:reply');
  const posts = thread?.comments.slice(1) ?? conversation.comments.filter(isExchange);
  return posts
    .slice(0, posts.includes(post) ? posts.indexOf(post) : undefined)
    .filter(({ author, editedByOther }) => !editedByOther && (isHeard(author) || author === conversation.viewer))
    .map(({ author, body }) => (hasAnyMarker(body) ? `you: ${withoutMarkers(body)}` : `${author}: ${body}`));
}
