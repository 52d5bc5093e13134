import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { unique } from '../../core/collections.js';
import { UserError } from '../../core/errors.js';
import type { Environment } from '../../core/fetch.js';
import type { Git } from './command.js';
import type { Repository } from './repository.js';
import { Scratch } from './scratch.js';

/** Several stages read the changed files, and each read would start a process. */
const KEPT_BYTES = 8 * 2 ** 20;

/** Downloads these objects into the store, in one request. */
type ObjectSource = (ids: readonly string[]) => Promise<unknown>;

/**
 * A private repository that borrows the objects of the user's. Diffs and reads run here, so the user's settings
 * cannot shape them, and whatever is fetched or written lands here, so the user's repository stays as it was.
 */
export class ObjectStore {
  readonly scratch: Scratch;
  readonly git: Git;
  readonly objectFolder: string;
  /** The variables with which git writes objects to the store and reads them from both places. */
  readonly objectEnv: Environment;
  /** Where objects that are not at hand come from. */
  source?: ObjectSource;
  private readonly sizes = new Map<string, number>();
  private readonly kept = new Map<string, Buffer>();
  private keptBytes = 0;
  private readonly closing = new AbortController();
  private removal?: Promise<void>;
  /** Aborts when the store closes. */
  readonly signal = this.closing.signal;

  constructor(
    env: Environment,
    private readonly lender?: Repository,
  ) {
    // Every open connection listens, and Node would warn of more than ten.
    setMaxListeners(0, this.signal);
    this.scratch = new Scratch(env, lender?.objectFormat);
    const gitDir = this.scratch.newRepository();
    this.objectFolder = join(gitDir, 'objects');
    this.objectEnv = {
      GIT_OBJECT_DIRECTORY: this.objectFolder,
      // Quoted, because a colon would otherwise end the path.
      GIT_ALTERNATE_OBJECT_DIRECTORIES: lender && JSON.stringify(lender.objectFolder),
    };
    this.git = this.scratch.isolatedGit(gitDir).withEnv(this.objectEnv);
  }

  /** Makes sure that these objects are at hand, and tells their sizes. */
  async ensure(ids: readonly string[]): Promise<ReadonlyMap<string, number>> {
    let missing = await this.findMissing(ids);
    if (missing.length > 0 && this.source) {
      await this.source(missing);
      missing = await this.findMissing(missing);
    }
    if (missing.length > 0) {
      throw new UserError(`The git object ${missing[0]} is missing. Run git fetch, or clone the repository again.`);
    }
    return this.sizes;
  }

  /** A clone made with `--filter=tree:0` can hold a commit without its folders. */
  async ensureTrees(commits: readonly string[]): Promise<void> {
    if (!this.lender?.promisor) return;
    const objects = [...(await this.read(commits)).values()];
    await this.ensure(objects.flatMap((object) => object.toString().match(/(?<=^tree )\w+/) ?? []));
  }

  /** The content of each object that holds at most `maxBytes`. */
  async read(ids: readonly string[], maxBytes = Infinity): Promise<Map<string, Buffer>> {
    const sizes = await this.ensure(ids);
    const wanted = unique(ids).filter((id) => (sizes.get(id) ?? 0) <= maxBytes);
    const fresh = await this.readAtHand(wanted.filter((id) => !this.kept.has(id)));
    return new Map(wanted.map((id) => [id, (fresh.get(id) ?? this.kept.get(id)) as Buffer]));
  }

  /** Reads these objects ahead of their use, if that leaves room to keep others. */
  async readAhead(ids: readonly string[]): Promise<void> {
    const sizes = await this.ensure(ids);
    if (ids.reduce((sum, id) => sum + (sizes.get(id) ?? 0), 0) <= KEPT_BYTES / 2) await this.read(ids);
  }

  /** Hands the store to `open`, and closes it if that fails. */
  async closeOnFailure<Result>(open: () => Promise<Result>): Promise<Result> {
    try {
      return await open();
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  /** May be called again, to wait for the first call. */
  close(): Promise<void> {
    this.closing.abort();
    this.removal ??= this.scratch.remove();
    return this.removal;
  }

  private async readAtHand(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    if (ids.length === 0) return contents;
    const output = await this.git.bytes(['cat-file', '--batch', '--buffer'], { input: asLines(ids) });
    let offset = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', offset) + 1;
      const end = start + (this.sizes.get(id) ?? 0);
      contents.set(id, output.subarray(start, end));
      offset = end + 1;
    }
    if (this.keptBytes + output.length > KEPT_BYTES) return contents;
    this.keptBytes += output.length;
    for (const [id, content] of contents) this.kept.set(id, content);
    return contents;
  }

  private async findMissing(ids: readonly string[]): Promise<string[]> {
    const unknown = unique(ids).filter((id) => !this.sizes.has(id));
    if (unknown.length === 0) return [];
    const args = ['cat-file', '--batch-check=%(objectname) %(objectsize)', '--buffer'];
    for (const line of (await this.git.text(args, { input: asLines(unknown) })).split('\n')) {
      const [id = '', size] = line.split(' ');
      if (size !== 'missing') this.sizes.set(id, Number(size));
    }
    return unknown.filter((id) => !this.sizes.has(id));
  }
}

export function asLines(items: readonly string[]): string {
  return `${items.join('\n')}\n`;
}
