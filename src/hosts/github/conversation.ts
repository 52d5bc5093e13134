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
  if (!github.graphqlFault) return conversation;
  const warning =
    `GitHub's GraphQL API did not answer (${github.graphqlFault}), so this run could not see which threads are ` +
    'resolved, and ignored edited commands. The next run makes up for it.';
  return { ...conversation, warning };
}
