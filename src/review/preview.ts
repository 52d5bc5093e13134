import { previewRequests } from '../analyzers/model/preview.js';
import type { ModelSession } from '../llm/session.js';
import { assignFiles, briefFor } from './model-assignment.js';
import type { ReviewRequest } from './request.js';
import { startRun } from './review.js';
import { survey } from './scan.js';

/** What a review would send to the model. Nothing is sent. */
export async function previewReview(request: ReviewRequest, session: ModelSession): Promise<string> {
  const embed = () => Promise.reject(new Error('a preview sends nothing'));
  const run = await startRun({ ...request, session: { ...session, embed } });
  return previewRequests(session, briefFor(await assignFiles(run, session), await survey(run, true)));
}
