import type { Conversation, PostedReview } from '../../core/conversation.js';
import type { OwnReview, Recalled } from '../state/recall.js';

/** The verdicts under the reviewer's login. Every workflow shares that login, and with it one verdict. */
export interface Standing {
  /** The reviewer's own verdicts that nobody has dismissed. */
  blocks: OwnReview[];
  approvals: OwnReview[];
  /** The verdict that GitHub counts for the login. */
  counted?: PostedReview;
  otherBlockStands: boolean;
}

export function standingOf(conversation: Conversation, recalled: Recalled, reviewer: string): Standing {
  const verdicts = conversation.reviews.filter(
    ({ author, state }) => author === reviewer && state !== 'COMMENTED' && state !== 'PENDING',
  );
  const own = new Set(recalled.reviews.map(({ review }) => review));
  const lastOther = verdicts.findLast((review) => !own.has(review) && review.state !== 'DISMISSED');
  return {
    blocks: recalled.reviews.filter(({ review }) => review.state === 'CHANGES_REQUESTED'),
    approvals: recalled.reviews.filter(({ review }) => review.state === 'APPROVED'),
    counted: verdicts.at(-1),
    otherBlockStands: lastOther?.state === 'CHANGES_REQUESTED',
  };
}
