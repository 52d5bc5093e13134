import { compare } from '../../change/compare.js';
import { openLocalStore } from '../../change/git/fetch.js';
import { openRepository, type Repository, requireCommit } from '../../change/git/repository.js';
import type { ObjectStore } from '../../change/git/store.js';
import { storedTree } from '../../change/git/tree.js';
import { selectFiles } from '../../change/select/select.js';
import type { Config } from '../../config/schema.js';
import type { Change, ChangedFile } from '../../core/change.js';
import { UserError } from '../../core/errors.js';
import type { Environment } from '../../core/fetch.js';
import { truncate } from '../../core/text.js';
import { isTestOrExample } from '../../languages/path-kind.js';
import type { Bug, CaseSet, EvalCase } from './case.js';
import { isCode } from './comments.js';

const FIX = String.raw`\b(bug-?|hot-?)?fix(e[sd])?\b|\b(bug|regression|crash)\b`;
/** Fixes that mend no behaviour. */
const CHORE =
  /\b(typos?|spelling|(es|py)?lint(er|ing)?|formatting|whitespace|comments?|docs?|readme|tests?|ci|deps|bump)\b|^(revert|chore|style|refactor|build)\b/i;
const OTHER_TEST = /(^|\/)tests?\.\w+$|[a-z]Tests?\.\w+$/;
const MOST_COMMITS = 100_000;

/** In a larger fix, most lines are not the bug, and a finding could land on them by chance. */
export const SMALL_FIX = { files: 3, lines: 30 };
const ORDINARY_CHANGE = { files: 15, lines: 500 };

export interface LoggedCommit {
  id: string;
  /** The first one. */
  parent: string;
  isMerge: boolean;
  subject: string;
  body: string;
}

/** A commit of ordinary size that edits product code. */
export interface MadeChange {
  commit: LoggedCommit;
  change: Change;
  code: ChangedFile[];
}

export interface MiningOptions {
  cwd: string;
  env: Environment;
  config: Config;
  /** How many bugs to find. */
  limit: number;
  /** A regular expression for the subjects of fixes, in place of the built-in English one. */
  grep?: string;
}

/** The commits before HEAD, newest first, and what they changed. */
export class CommitLog {
  private constructor(
    readonly repository: Repository,
    readonly store: ObjectStore,
    readonly commits: readonly LoggedCommit[],
    private readonly config: Config,
  ) {}

  /** The caller closes the store. */
  static async open({ cwd, env, config }: Omit<MiningOptions, 'limit'>): Promise<CommitLog> {
    const repository = await openRepository(cwd, env);
    const head = await requireCommit(repository, 'HEAD');
    const options = ['-z', '--encoding=UTF-8', '--no-show-signature', `--max-count=${MOST_COMMITS}`];
    const records = await repository.git.records(['log', ...options, '--format=%H %P%n%s%n%b', head, '--']);
    const commits = records.flatMap((record) => {
      const [ids = '', subject = '', ...body] = record.split('\n');
      const [id = '', parent, merged] = ids.split(' ');
      return parent ? { id, parent, isMerge: merged !== undefined, subject, body: body.join('\n') } : [];
    });
    return new CommitLog(repository, openLocalStore(repository), commits, config);
  }

  async read(commit: LoggedCommit): Promise<MadeChange | undefined> {
    await this.store.ensureTrees([commit.parent, commit.id]);
    const change = await this.between(commit.parent, commit.id);
    if (!isWithin(ORDINARY_CHANGE, change.files)) return undefined;
    const { reviewed } = await selectFiles(change, this.config, { trustNewHeaders: true });
    const code = reviewed.map(({ file }) => file).filter(({ path }) => isProductCode(path));
    return code.length > 0 ? { commit, change, code } : undefined;
  }

  /** All changes share one store, so closing one does nothing. */
  async between(base: string, head: string): Promise<Change> {
    const change = await compare(this.store, { from: base, to: head, trusted: storedTree(this.store, base) });
    return { ...change, base, head, close: async () => {} };
  }

  /** The first `limit` of what a search yields. `describe` heads the results. */
  collect<Found extends { cases: EvalCase[] }>(
    search: AsyncIterable<Found>,
    { limit, sought, describe }: { limit: number; sought: string; describe(found: Found[]): string },
  ): Promise<CaseSet> {
    const { isShallow } = this.repository;
    return this.store.closeOnFailure(async () => {
      const found: Found[] = [];
      for await (const one of search) if (found.push(one) === limit) break;
      if (found.length === 0) {
        const advice = isShallow
          ? 'Run git fetch --unshallow'
          : 'Describe the subjects of fixes with --grep, or use --cases';
        throw new UserError(`No ${sought} was found in this history. ${advice}.`);
      }
      const shortfall = found.length < limit ? ` (all that this ${isShallow ? 'shallow clone' : 'history'} has)` : '';
      const cases = found.flatMap((one) => one.cases);
      return { cases, source: describe(found) + shortfall, close: () => this.store.close() };
    });
  }
}

export function labelOf({ id, subject }: LoggedCommit): string {
  return `${id.slice(0, 10)} ${truncate(subject, 72)}`;
}

/** The commit as its author sent it, with its message and tests. */
export function asMade({ commit, change }: MadeChange, bugs: Bug[] = [], name = labelOf(commit)): EvalCase {
  return { name, bugs, open: async () => ({ ...change, title: commit.subject, description: commit.body }) };
}

export function isChoreSubject(subject: string): boolean {
  return CHORE.test(subject);
}

export function fixTest(grep: string | undefined): (commit: LoggedCommit) => boolean {
  try {
    const pattern = new RegExp(grep ?? FIX, 'i');
    return ({ subject, isMerge }) => !isMerge && pattern.test(subject) && (grep !== undefined || !CHORE.test(subject));
  } catch {
    throw new UserError(`--grep is not a valid regular expression: ${grep}`);
  }
}

export function isWithin(limit: { files: number; lines: number }, files: ChangedFile[]): boolean {
  const lines = files.reduce((total, file) => total + file.added + file.removed, 0);
  return files.length <= limit.files && lines <= limit.lines && files.every((file) => !file.unread);
}

function isProductCode(path: string): boolean {
  return isCode(path) && !isTestOrExample(path) && !OTHER_TEST.test(path);
}
