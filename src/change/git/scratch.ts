import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, UserError } from '../../core/errors.js';
import type { Environment } from '../../core/fetch.js';
import { Git, withoutGitVariables } from './command.js';

/** A private temporary folder for everything that a run writes. */
export class Scratch {
  private readonly root: string;

  constructor(
    readonly env: Environment,
    private readonly objectFormat = 'sha1',
  ) {
    try {
      this.root = mkdtempSync(resolve(env.RUNNER_TEMP || env.TMPDIR || tmpdir(), 'ai-review-'));
    } catch (error) {
      throw new UserError(`Cannot create a temporary folder (${messageOf(error)}). Set TMPDIR to a writable one.`);
    }
  }

  newFolder(): string {
    return mkdtempSync(join(this.root, 'part-'));
  }

  /** An empty bare repository. Its four parts are written directly, which saves a process each time. */
  newRepository(): string {
    const folder = this.newFolder();
    const format = `[extensions]\nobjectFormat = ${this.objectFormat}\n`;
    mkdirSync(join(folder, 'objects'));
    mkdirSync(join(folder, 'refs'));
    writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/unborn\n');
    writeFileSync(join(folder, 'config'), `[core]\nrepositoryFormatVersion = 1\nbare = true\n${format}`);
    return folder;
  }

  /** Git in a repository from `newRepository`, out of reach of every setting and attribute of the user's. */
  isolatedGit(gitDir: string): Git {
    return new Git(gitDir, withoutGitVariables(this.env, /^GIT_EXEC_PATH$/)).withEnv({
      GIT_DIR: gitDir,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ATTR_NOSYSTEM: '1',
      HOME: gitDir,
      XDG_CONFIG_HOME: gitDir,
    });
  }

  remove(): Promise<void> {
    return rm(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
