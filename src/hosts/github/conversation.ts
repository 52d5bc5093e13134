import type { Conversation, Post } from '../../core/conversation.js';
import type { GitHub, PostKind } from './client.js';
import { queryConversation, queryIssueComments } from './graphql-conversation.js';
import { preferGraphql } from './identity.js';
import { listComments, listConversation, readingIssue } from './rest-conversation.js';

export async function readConversation(github: GitHub, number: number): Promise<Conversation> {
  const conversation = await preferGraphql(
    github,
    () => queryConversation(github, number),
    () => listConversation(github, number),
  );
  markSeen(github, 'comment', conversation.comments);
  markSeen(github, 'review', conversation.reviews);
  for (const thread of conversation.threads) markSeen(github, 'review-comment', thread.comments);
  return conversation;
}

export async function readIssueComments(github: GitHub, number: number): Promise<Post[]> {
  const comments = await preferGraphql(
    github,
    () => queryIssueComments(github, number),
    () => listComments(github, number, readingIssue(number)),
  );
  markSeen(github, 'comment', comments);
  return comments;
}

function markSeen(github: GitHub, kind: PostKind, posts: Post[]): void {
  for (const { id } of posts) github.seen[kind].add(id);
}
