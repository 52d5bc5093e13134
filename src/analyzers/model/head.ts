import type { Tree } from '../../core/change.js';
import { unique } from '../../core/collections.js';
import { LIMITS } from '../../core/limits.js';
import type { ModelSession } from '../../llm/session.js';
import { readableMatcher } from '../../repo/index/paths.js';
import { elideText } from './elide.js';

/** Whole files at the head as a model may see them. Those that it may not read, or that do not exist, are left out. */
export async function readHead(
  session: ModelSession,
  after: Tree | undefined,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (!after || paths.length === 0) return texts;
  const readable = unique(paths).filter(readableMatcher(session.config));
  for (const [path, text] of await after.read(readable, LIMITS.addedBytesPerFile)) {
    // Redacted whole, because a window could start in the middle of a private key.
    texts.set(path, elideText(await session.redact(text, path)));
  }
  return texts;
}
