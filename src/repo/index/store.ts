import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { messageOf, UserError } from '../../core/errors.js';
import { digest } from '../../core/text.js';
import { entrySchema } from './entry.js';

/** Raised whenever an entry's content would differ for the same blob. */
const VERSION = 1;
const SNAPSHOTS_KEPT = 3;
const MAX_SNAPSHOT_BYTES = 500 * 1024 * 1024;
const ABANDONED_AFTER_MS = 60 * 60 * 1000;
const SNAPSHOT = '.json.gz';
const UNFINISHED = '.tmp';

const snapshotSchema = z.object({
  version: z.literal(VERSION),
  embeddingModel: z.string().optional(),
  entries: z.record(z.string(), entrySchema),
});

type IndexSnapshot = Omit<z.output<typeof snapshotSchema>, 'version'>;

/** Snapshots of the index in a cache folder. Gzip's checksum shows any damage. */
export class SnapshotStore {
  readonly #folder: string;

  constructor(cacheDir: string) {
    this.#folder = join(cacheDir, 'index');
  }

  /** The snapshot of this commit, or else the newest that can be read. Any will do, since entries are keyed by blob. */
  async load(commit: string | null): Promise<IndexSnapshot | undefined> {
    const newest = (await this.#list(SNAPSHOT)).map(({ path }) => path);
    for (const path of new Set([this.#pathFor(commit), ...newest])) {
      const snapshot = await readSnapshot(path);
      if (snapshot) return snapshot;
    }
    return undefined;
  }

  async save(commit: string | null, snapshot: IndexSnapshot): Promise<void> {
    const unfinished = join(this.#folder, randomUUID() + UNFINISHED);
    try {
      const json = JSON.stringify(z.encode(snapshotSchema, { version: VERSION, ...snapshot }));
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      await writeFile(unfinished, gzipSync(json, { level: 1 }));
      await rename(unfinished, this.#pathFor(commit));
      await this.#prune();
    } catch (error) {
      await rm(unfinished, { force: true }).catch(() => {});
      throw new UserError(
        `Cannot store the index: ${messageOf(error)}. Set AI_REVIEW_CACHE_DIR to a writable folder, or index.policy to none.`,
      );
    }
  }

  #pathFor(commit: string | null): string {
    return join(this.#folder, digest(commit, 20) + SNAPSHOT);
  }

  async #prune(): Promise<void> {
    const old = (await this.#list(SNAPSHOT)).slice(SNAPSHOTS_KEPT);
    const abandoned = (await this.#list(UNFINISHED)).filter(({ time }) => Date.now() - time > ABANDONED_AFTER_MS);
    await Promise.all([...old, ...abandoned].map(({ path }) => rm(path, { force: true })));
  }

  /** Newest first. Another run may be pruning at the same time. */
  async #list(suffix: string): Promise<{ path: string; time: number }[]> {
    const names = await readdir(this.#folder).catch(() => []);
    const paths = names.filter((name) => name.endsWith(suffix)).map((name) => join(this.#folder, name));
    const files = await Promise.all(
      paths.map(async (path) => ({ path, time: (await stat(path).catch(() => undefined))?.mtimeMs ?? 0 })),
    );
    return files.sort((a, b) => b.time - a.time);
  }
}

async function readSnapshot(path: string): Promise<IndexSnapshot | undefined> {
  try {
    const json = gunzipSync(await readFile(path), { maxOutputLength: MAX_SNAPSHOT_BYTES });
    return snapshotSchema.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}
