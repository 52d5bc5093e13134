// Opens many changes of one repository. Starting git is most of what a small review costs, so they share what they can.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { earlierCommits } from '../../src/change/commits.js';
import { compare } from '../../src/change/compare.js';
import { openRepository } from '../../src/change/git/repository.js';
import { ObjectStore } from '../../src/change/git/store.js';
import { storedTree } from '../../src/change/git/tree.js';
import { UserError } from '../../src/core/errors.js';
import type { LocalChange } from '../../src/index.js';

/** Reads objects through one process that stays. */
class WarmStore extends ObjectStore {
  private readonly reader = spawn('git', ['cat-file', '--batch'], { cwd: this.git.cwd, env: this.git.env });
  private unread = Buffer.alloc(0);
  private queue: Promise<unknown> = Promise.resolve();

  override async read(ids: readonly string[], maxBytes = Infinity): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    for (const id of ids) {
      const reading = this.queue.then(() => this.readOne(id));
      this.queue = reading;
      const content = await reading;
      if (!content) throw new UserError(`The git object ${id} is missing.`);
      if (content.length <= maxBytes) contents.set(id, content);
    }
    return contents;
  }

  private async readOne(id: string): Promise<Buffer | undefined> {
    this.reader.stdin.write(`${id}\n`);
    while (!this.unread.includes('\n')) await this.receive();
    const header = await this.take(this.unread.indexOf('\n') + 1);
    const size = header.toString().split(' ')[2];
    return size === undefined ? undefined : (await this.take(Number(size) + 1)).subarray(0, -1);
  }

  private async take(length: number): Promise<Buffer> {
    while (this.unread.length < length) await this.receive();
    const taken = this.unread.subarray(0, length);
    this.unread = this.unread.subarray(length);
    return taken;
  }

  private async receive(): Promise<void> {
    const chunk: Buffer | null = this.reader.stdout.read();
    if (chunk) this.unread = Buffer.concat([this.unread, chunk]);
    else await once(this.reader.stdout, 'readable');
  }

  override close(): Promise<void> {
    this.reader.stdin.end();
    return super.close();
  }
}

export async function openHistory(cwd: string) {
  const repository = await openRepository(cwd, process.env);
  const store = new WarmStore(process.env, repository);
  const trusted = storedTree(store, await repository.git.text(['rev-parse', 'HEAD']));
  return {
    /** What a commit with these parents brought to the default branch: itself, or the branch that it merges. */
    async open(merged: string, [first = '', second]: string[]): Promise<LocalChange> {
      const head = second ?? merged;
      const base = second ? await repository.git.text(['merge-base', first, second]) : first;
      const change = await compare(store, { from: base, to: head, trusted });
      const commits = second ? { earlierCommits: () => earlierCommits(store, { base, head }) } : {};
      return { ...change, ...commits, base, head, title: '', description: '', close: async () => {} };
    },
    close: () => store.close(),
  };
}
