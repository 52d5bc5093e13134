import { unquotePath } from '../../change/git/quoting.js';
import type { DiffLine } from '../../core/change.js';
import type { ExpectedLines } from './case.js';
import type { CommitLog, MadeChange } from './commits.js';

/** A line that a fix replaced or stood next to, as it was numbered in the commit that wrote it. */
interface BlamedLine {
  commit: string;
  span: ExpectedLines;
  isReplaced: boolean;
}

const RECORD = /^(?<commit>[0-9a-f]{40,}) (?<then>\d+) (?<now>\d+).*\n(?:[^\t].*\n)*?filename (?<path>.*)\n/gm;

/** Who wrote the lines in a fix's hunks. With `byMerge`, a merged branch's lines belong to its merge commit. */
export async function blameFix(log: CommitLog, fix: MadeChange, { byMerge = false } = {}): Promise<BlamedLine[]> {
  // What a partial clone fetches for this lands in the store.
  const git = log.repository.git.withEnv(log.store.objectEnv).withConfig([['core.quotePath', 'false']]);
  const options = [
    '--line-porcelain',
    '--no-textconv',
    '--no-ignore-revs-file',
    ...(byMerge ? ['--first-parent'] : []),
  ];
  const blamed: BlamedLine[] = [];
  for (const file of fix.code) {
    const hunks = file.hunks.map(({ lines }) => lines.filter(isOldCode)).filter((lines) => lines.length > 0);
    if (hunks.length === 0) continue;
    const ranges = hunks.map((lines) => `-L${lines[0]?.oldLine},${lines.at(-1)?.oldLine}`);
    const kinds = new Map(hunks.flat().map(({ oldLine, kind }) => [oldLine, kind]));
    const place = [fix.commit.parent, '--', file.oldPath ?? file.path];
    const output = await git.optional(['-C', log.repository.root ?? '.', 'blame', ...options, ...ranges, ...place]);
    for (const { groups: { commit = '', then, now, path = '' } = {} } of (output ?? '').matchAll(RECORD)) {
      const kind = kinds.get(Number(now));
      const span: ExpectedLines = { path: unquotePath(path), side: 'RIGHT', line: Number(then), endLine: Number(then) };
      if (kind) blamed.push({ commit, span, isReplaced: kind === 'del' });
    }
  }
  return blamed;
}

/** A blank line or a lone bracket says nothing about who made the mistake. */
function isOldCode({ kind, text }: DiffLine): boolean {
  return kind !== 'add' && /[\p{L}\p{N}]/u.test(text);
}
