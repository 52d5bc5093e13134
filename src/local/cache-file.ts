import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { decodeText, digest, parseJson } from '../core/text.js';
import { stateSchema } from '../review/state-schema.js';

/** A file of another version is not read, so two releases can share a cache folder. */
const VERSION = 1;

const textSchema = z.object({
  title: z.string(),
  body: z.string(),
  failure: z.string().optional(),
  fix: z.string().optional(),
  committable: z.boolean().optional(),
});

const cachedSchema = z.object({
  state: stateSchema,
  /** By finding id. */
  texts: z.record(z.string(), textSchema),
  /** The commit that the change started from, the flags that chose it, and the paths that the summary is about. */
  base: z.string().nullable(),
  view: z.string(),
  summarised: z.array(z.string()),
  /** Findings that left because another change is now under review. They are known, but not reported as fixed. */
  departed: z.array(z.string()),
});
export type CachedReview = z.output<typeof cachedSchema>;

const fileSchema = z.object({ checksum: z.string(), review: z.unknown() });

export function cacheFileFor(cacheDir: string, key: unknown): string {
  return join(cacheDir, 'reviews', `${digest(key)}.v${VERSION}.json`);
}

export async function readCacheFile(path: string): Promise<CachedReview | 'damaged' | undefined> {
  const bytes = await readFile(path).catch(() => undefined);
  if (!bytes) return undefined;
  const file = fileSchema.safeParse(parseJson(decodeText(bytes))).data;
  const isWhole = file !== undefined && file.checksum === digest(file.review ?? null);
  return (isWhole && cachedSchema.safeParse(file.review).data) || 'damaged';
}

/** A run that is killed, or two that end together, leave a whole file. */
export async function writeCacheFile(path: string, review: CachedReview): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // A home folder can itself be a repository, whose next review must not read this.
  await writeFile(join(dirname(path), '.gitignore'), '*\n');
  try {
    await writeFile(draft, JSON.stringify({ checksum: digest(review), review }), { mode: 0o600 });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
