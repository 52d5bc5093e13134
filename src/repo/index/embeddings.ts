import type { Embedder } from '../../core/context.js';
import { messageOf } from '../../core/errors.js';
import { count } from '../../core/text.js';
import { grammarFor } from '../../languages/languages.js';
import { isProse } from '../../languages/path-kind.js';
import type { Entry } from './entry.js';
import type { RepositoryIndex } from './repository.js';
import { shownLines } from './shown.js';

const CHUNKS_PER_CALL = 128;
const MAX_CHUNK_CHARACTERS = 3000;
const CHARACTERS_PER_TOKEN = 4;

/** Scaled to unit length and then to signed bytes, so that a dot product ranks by cosine. */
export function quantise(vector: readonly number[]): Uint8Array<ArrayBuffer> {
  const length = Math.hypot(...vector) || 1;
  return new Uint8Array(Int8Array.from(vector, (value) => Math.round((value / length) * 127)).buffer);
}

export function similarity(a: Uint8Array, b: Uint8Array): number {
  let sum = 0;
  // The shifts read each byte as signed.
  for (let index = 0; index < a.length; index++)
    sum += (((a[index] ?? 0) << 24) >> 24) * (((b[index] ?? 0) << 24) >> 24);
  return sum;
}

/**
 * Gives vectors to the chunks of code and prose that lack them. It starts only if all fit `maxTokens`, and keeps
 * what it has when a call fails.
 */
export async function embedChunks(
  repository: RepositoryIndex,
  embed: Embedder,
  { maxTokens = Infinity, progress }: { maxTokens?: number; progress?: (line: string) => void },
): Promise<{ embedded: number; failure?: string }> {
  const entries = [...(await repository.entries())].filter(
    ([path, entry]) => !entry.vectors && entry.chunks.length > 0 && (grammarFor(path) || isProse(path)),
  );
  const sources = await repository.head.read(entries.map(([path]) => path));
  const tokens = [...sources.values()].reduce((sum, text) => sum + text.length, 0) / CHARACTERS_PER_TOKEN;
  if (tokens > maxTokens) {
    const failure = `embedding ${count(entries.length, 'file')} would take too much of this review's budget; run ai-review index`;
    return { embedded: 0, failure };
  }

  const pending: { entry: Entry; texts: string[] }[] = [];
  for (const [path, entry] of entries) pending.push({ entry, texts: await chunkTexts(path, entry, sources.get(path)) });
  const texts = pending.flatMap((file) => file.texts);
  const vectors: Uint8Array<ArrayBuffer>[] = [];
  let failure: string | undefined;
  try {
    while (vectors.length < texts.length) {
      const batch = texts.slice(vectors.length, vectors.length + CHUNKS_PER_CALL);
      const answer = await embed(batch);
      if (answer.length !== batch.length) throw new Error('the answer has the wrong number of vectors');
      vectors.push(...answer.map(quantise));
      progress?.(`Embedded ${vectors.length} of ${texts.length} chunks`);
    }
  } catch (error) {
    failure = `embedding failed: ${messageOf(error)}`;
  }

  let embedded = 0;
  for (const { entry, texts } of pending) {
    if (embedded + texts.length > vectors.length) break;
    entry.vectors = vectors.slice(embedded, embedded + texts.length);
    embedded += texts.length;
  }
  return { embedded, failure };
}

async function chunkTexts(path: string, { chunks }: Entry, source: string | undefined): Promise<string[]> {
  const lines = await shownLines(path, source);
  return chunks.map(([first, last]) => {
    const text = [path, ...lines.slice(first - 1, last)].join('\n');
    return text.length > MAX_CHUNK_CHARACTERS ? text.slice(0, text.lastIndexOf('\n', MAX_CHUNK_CHARACTERS)) : text;
  });
}
