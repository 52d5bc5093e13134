import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import type { ObjectStore } from '../../change/git/store.js';
import { type ChangedFile, changedLines, type DiffLine } from '../../core/change.js';
import { withoutLayout } from '../../core/text.js';
import type { SyntaxParser } from '../../languages/parser.js';
import type { ExpectedLines } from './case.js';
import { withoutComments } from './comments.js';

/**
 * Writes the parent's tree with only the fix's code applied: no tests, no docs and none of the comments that explain
 * it. Undefined when that leaves nothing, or when a file could not be written back as it was.
 */
export async function treeWithBareFix(
  store: ObjectStore,
  commit: { id: string; parent: string },
  code: ChangedFile[],
  parser: SyntaxParser,
): Promise<string | undefined> {
  const git = store.git.withEnv({ GIT_INDEX_FILE: join(store.scratch.newFolder(), 'index') });
  const entries: string[] = [];
  for (const file of code) {
    const [before, after] = await Promise.all([readAt(store, commit.parent, file), readAt(store, commit.id, file)]);
    if (!before || !after) return undefined;
    const added = new Set(changedLines(file, 'RIGHT'));
    const bare = await withoutComments(file.path, after.text, added, parser);
    const original = await withoutComments(file.path, before.text, new Set(changedLines(file, 'LEFT')), parser);
    if (withoutLayout(bare) === withoutLayout(original)) continue;
    const blob = await git.text(['hash-object', '-w', '--stdin'], { input: bare });
    entries.push(`${before.mode} ${blob}\t${file.path}\0`);
  }
  if (entries.length === 0) return undefined;
  await git.text(['read-tree', commit.parent]);
  await git.text(['update-index', '-z', '--index-info'], { input: entries.join('') });
  // A partial clone lacks most blobs.
  return git.text(['write-tree', '--missing-ok']);
}

async function readAt(store: ObjectStore, commit: string, { path }: ChangedFile) {
  const [entry = ''] = await store.git.records(['--literal-pathspecs', 'ls-tree', '-z', commit, '--', path]);
  const [mode, , blob] = entry.split(/[ \t]/);
  const bytes = blob ? (await store.read([blob])).get(blob) : undefined;
  return bytes && isUtf8(bytes) ? { mode, text: bytes.toString() } : undefined;
}

/** The changed lines. Where code is only removed, also the two lines that close over the gap. */
export function bugLines(file: ChangedFile): ExpectedLines[] {
  return file.hunks
    .flatMap(({ lines }) => lines.filter((line, index) => line.kind !== 'context' || bordersRemoval(lines, index)))
    .map(({ newLine, oldLine = 0 }) => {
      const line = newLine ?? oldLine;
      return { path: file.path, side: newLine === undefined ? 'LEFT' : 'RIGHT', line, endLine: line };
    });
}

function bordersRemoval(lines: DiffLine[], index: number): boolean {
  // Git lists removed lines before the added ones that replace them.
  if (lines[index - 1]?.kind === 'del') return true;
  if (lines[index + 1]?.kind !== 'del') return false;
  return lines.slice(index + 1).find((line) => line.kind !== 'del')?.kind !== 'add';
}
