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
import { isTestOrExample } from '../../core/path-kind.js';
import { count, truncate } from '../../core/text.js';
import { SyntaxParser } from '../../languages/parser.js';
import type { CaseSet, EvalCase } from './case.js';
import { isCode } from './comments.js';
import { bugLines, treeWithBareFix } from './reverse.js';

const FIX = String.raw`\b(bug-?|hot-?)?fix(e[sd])?\b|\b(bug|regression|crash)\b`;
/** Fixes that mend no behaviour. */
const CHORE =
  /\b(typos?|spelling|(es|py)?lint(er|ing)?|formatting|whitespace|comments?|docs?|readme|tests?|ci|deps|bump)\b|^(revert|chore|style|refactor|build)\b/i;
const OTHER_TEST = /(^|\/)tests?\.\w+$|[a-z]Tests?\.\w+$/;

/** In a larger fix, most lines are not the bug, and a finding could land on them by chance. */
const MAX_FIX = { files: 3, lines: 30 };
const MAX_COMMIT = { files: 15, lines: 500 };

interface Commit {
  id: string;
  parent: string;
  subject: string;
  body: string;
}

export interface HistoryOptions {
  cwd: string;
  env: Environment;
  config: Config;
  /** How many fixes to find. */
  limit: number;
  /** A regular expression for the subjects of fixes, in place of the built-in English one. */
  grep?: string;
}

/** The newest small bug fixes before HEAD. Each gives two cases: the fix undone, which is a bug, and the fix itself. */
export async function findHistoryCases({ cwd, env, config, limit, grep }: HistoryOptions): Promise<CaseSet> {
  const isFix = subjectTest(grep);
  const repository = await openRepository(cwd, env);
  const store = openLocalStore(repository);
  const parser = new SyntaxParser();
  return store.closeOnFailure(async () => {
    const pairs: EvalCase[][] = [];
    for await (const commit of commitsOf(repository, isFix)) {
      const pair = await casesOf(commit, store, config, parser);
      if (pair) pairs.push(pair);
      if (pairs.length === limit) break;
    }
    if (pairs.length === 0) {
      const advice = repository.isShallow
        ? 'Run git fetch --unshallow'
        : 'Describe their subjects with --grep, or use --cases';
      throw new UserError(`No small bug-fix commit was found in this history. ${advice}.`);
    }
    const shortfall =
      pairs.length < limit ? ` (all that this ${repository.isShallow ? 'shallow clone' : 'history'} has)` : '';
    const source = `${count(pairs.length, 'small fix', 'small fixes')}${shortfall}`;
    return { cases: pairs.flat(), source, close: () => store.close() };
  });
}

function subjectTest(grep: string | undefined): (subject: string) => boolean {
  try {
    const pattern = new RegExp(grep ?? FIX, 'i');
    return (subject) => pattern.test(subject) && (grep !== undefined || !CHORE.test(subject));
  } catch {
    throw new UserError(`--grep is not a valid regular expression: ${grep}`);
  }
}

async function* commitsOf(repository: Repository, isFix: (subject: string) => boolean): AsyncGenerator<Commit> {
  const log = ['log', '-z', '--encoding=UTF-8', '--no-show-signature'];
  const head = await requireCommit(repository, 'HEAD');
  for (const record of await repository.git.records([...log, '--no-merges', '--format=%H%n%P%n%s', head, '--'])) {
    const [id = '', parent, subject = ''] = record.split('\n');
    if (!parent || !isFix(subject)) continue;
    const [body = ''] = await repository.git.records([...log, '--max-count=1', '--format=%b', id, '--']);
    yield { id, parent, subject, body };
  }
}

async function casesOf(commit: Commit, store: ObjectStore, config: Config, parser: SyntaxParser) {
  await store.ensureTrees([commit.parent, commit.id]);
  const fix = await changeBetween(store, commit.parent, commit.id);
  if (!isWithin(MAX_COMMIT, fix.files)) return undefined;
  const { reviewed } = await selectFiles(fix, config, { trustNewHeaders: true });
  const code = reviewed.map(({ file }) => file).filter(({ path }) => isProductCode(path));
  if (code.length === 0 || code.some((file) => file.status !== 'modified')) return undefined;

  const fixed = await treeWithBareFix(store, commit, code, parser);
  if (!fixed) return undefined;
  // The head is the code as it really was before the fix, so no mode can find the fix's tests or changelog in it.
  const undone = await changeBetween(store, fixed, commit.parent);
  if (!isWithin(MAX_FIX, undone.files)) return undefined;

  const name = `${commit.id.slice(0, 10)} ${truncate(commit.subject, 72)}`;
  return [
    {
      name: `${name} (undone)`,
      bugs: [undone.files.flatMap(bugLines)],
      open: async () => ({ ...undone, title: '', description: '' }),
    },
    { name, bugs: [], open: async () => ({ ...fix, title: commit.subject, description: commit.body }) },
  ];
}

/** All cases share one store, which the case set closes. */
async function changeBetween(store: ObjectStore, base: string, head: string): Promise<Change> {
  const change = await compare(store, { from: base, to: head, trusted: storedTree(store, base) });
  return { ...change, base, head, close: async () => {} };
}

function isProductCode(path: string): boolean {
  return isCode(path) && !isTestOrExample(path) && !OTHER_TEST.test(path);
}

function isWithin(limit: { files: number; lines: number }, files: ChangedFile[]): boolean {
  const lines = files.reduce((total, file) => total + file.added + file.removed, 0);
  return files.length <= limit.files && lines <= limit.lines && files.every((file) => !file.unread);
}
