import type { Conversation } from '../../core/conversation.js';
import { markSeen } from '../api/posts.js';
import type { GitHub } from './client.js';
import { queryConversation } from './graphql-conversation.js';
import { preferGraphql } from './identity.js';
import { listConversation } from './rest-conversation.js';

export async function readConversation(github: GitHub, number: number): Promise<Conversation> {
  const conversation = await preferGraphql(
    github,
    () => queryConversation(github, number),
    () => listConversation(github, number),
  );
  markSeen(github, conversation);
  return conversation;
}
