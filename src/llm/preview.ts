import { openai } from '../providers/openai.js';
import type { Request } from '../providers/wire/protocol.js';
import { sizeOf } from './budget.js';
import { canAffordTools } from './explore.js';
import type { ModelSession } from './session.js';
import { openingRequest, redactedRequest, type Task } from './task.js';

/** The first request that `converse` would send, and its size on the wire. It needs no key and no provider. */
export async function previewRequest(
  session: ModelSession,
  task: Task<unknown>,
): Promise<{ request: Request; bytes: number }> {
  const hasTools = canAffordTools(session, openingRequest(session, task, task.tools));
  const request = await redactedRequest(session, task, hasTools);
  const [model] = session.models;
  const { protocol } = (model?.provider ?? openai).apiFor(model?.name ?? '');
  return { request, bytes: sizeOf(protocol.write(request, model?.name ?? '', new Set())) };
}
