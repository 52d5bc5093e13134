import * as z from 'zod';
import type { Conversation, Post } from '../../core/conversation.js';
import type { Api, PostKind } from './client.js';
import type { ApiOperation } from './explain.js';
import { call } from './request.js';

interface NewPost {
  kind: PostKind;
  body: string;
  send(): Promise<{ data: unknown }>;
  /** The posts among which this one would be, had it been made. */
  alike(): Promise<Post[]>;
  viewer(): Promise<string>;
}

const created = z.object({ id: z.number() });

/** Makes a post once, even if an answer is lost, and returns its id. */
export async function createPost(api: Api, operation: ApiOperation, post: NewPost): Promise<number> {
  const send = async () => created.parse((await post.send()).data).id;
  const id = await call(api, operation, send, () => findOwn(api, post));
  api.seen[post.kind].add(id);
  return id;
}

async function findOwn(api: Api, { kind, body, alike, viewer }: NewPost): Promise<number | undefined> {
  const asStored = (text: string) => text.replaceAll('\r\n', '\n').trim();
  const matching = (await alike()).filter(
    (post) => !api.seen[kind].has(post.id) && asStored(post.body) === asStored(body),
  );
  if (matching.length === 0) return undefined;
  const login = await viewer();
  return matching.findLast(({ author }) => author === login)?.id;
}

export function markSeen(api: Api, posts: Partial<Pick<Conversation, 'comments' | 'reviews' | 'threads'>>): void {
  for (const { id } of posts.comments ?? []) api.seen.comment.add(id);
  for (const { id } of posts.reviews ?? []) api.seen.review.add(id);
  for (const { id } of posts.threads?.flatMap(({ comments }) => comments) ?? []) api.seen['review-comment'].add(id);
}

/** An issue's text. The same address also answers for a pull request, which is no issue. */
export const linkedIssue = z
  .object({ number: z.number(), title: z.string(), body: z.string().nullish(), pull_request: z.unknown().optional() })
  .transform(({ number, title, body, pull_request }) =>
    pull_request ? undefined : { number, title, body: body ?? '' },
  );
