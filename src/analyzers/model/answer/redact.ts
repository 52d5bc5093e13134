import type { Answer } from '../../../core/answer.js';
import type { Run } from '../../../llm/run.js';
import { REDACTED } from '../../../secrets/redact.js';

/** A model can repeat, or make up, a credential in any of its text. */
export async function redactAnswer(run: Run, answer: Answer): Promise<Answer> {
  const redacted = structuredClone(answer);
  await redactInPlace(run, redacted);
  // Applying such a fix would put the mask into the code.
  for (const claim of redacted.findings) if (claim.fix?.includes(REDACTED)) claim.fix = undefined;
  return redacted;
}

/** The answer's schema bounds the depth. */
async function redactInPlace(run: Run, holder: object): Promise<void> {
  for (const [key, value] of Object.entries(holder)) {
    if (typeof value === 'string') Reflect.set(holder, key, await run.redact(value));
    else if (typeof value === 'object') await redactInPlace(run, value);
  }
}
