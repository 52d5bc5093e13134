import { previewRequests } from '../analyzers/model/preview.js';
import type { ModelSession } from '../llm/session.js';
import { analyze } from './analyze.js';
import type { Background } from './background.js';
import { prepareBrief } from './model/brief.js';
import { selectScope } from './scope.js';
import type { Run } from './setup.js';

/** What a first review would send to the model. Nothing is sent. */
export async function previewReview(run: Run, session: ModelSession, background: Background): Promise<string> {
  const scope = await selectScope(run, background);
  const { change, reviewed } = scope;
  const { analyses, context } = await analyze(run, scope);
  const input = { ...scope, context, known: { analyses, findings: [], forPeople: [], records: [] } };
  const embed = () => Promise.reject(new Error('a preview sends nothing'));
  const { briefFor } = await prepareBrief({ ...run, change }, { ...session, embed }, background, input);
  return previewRequests(session, await briefFor(new Set(reviewed.map(({ path }) => path)), new Map()));
}
