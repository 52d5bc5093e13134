import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { Change, Tree } from '../../core/change.js';
import type { Environment } from '../../core/fetch.js';
import { LIMITS } from '../../core/limits.js';
import { Git } from './command.js';
import { Scratch } from './scratch.js';

const FILE_NAME = '.gitattributes';
const MARKS = { 'linguist-vendored': 'vendored', 'linguist-generated': 'generated' } as const;

export function isAttributesFile(path: string): boolean {
  return posix.basename(path) === FILE_NAME;
}

/** Asks git itself, in a folder that holds the tree's .gitattributes files and nothing else. */
export function linguistAttributesOf(tree: Tree, env: Environment): Change['linguistAttributes'] {
  return async (allPaths) => {
    const marked = new Map<string, 'generated' | 'vendored'>();
    const paths = allPaths.filter(staysInside);
    const files = await tree.read(attributeFilesAbove(paths), LIMITS.configBytes);
    if (![...files.values()].some((text) => text.includes('linguist-'))) return marked;

    const scratch = new Scratch(env);
    try {
      const folder = scratch.newFolder();
      for (const [path, text] of files) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), text);
      }
      const git = new Git(folder, scratch.isolatedGit(scratch.newRepository()).env).withEnv({ GIT_WORK_TREE: folder });
      const input = `${paths.join('\0')}\0`;
      for (const [attribute, mark] of Object.entries(MARKS)) {
        // Each answer is three records: the path, the attribute and its value.
        const records = await git.records(['check-attr', '-z', '--stdin', attribute], { input });
        for (const [index, path] of paths.entries()) {
          if (['set', 'true'].includes(records[index * 3 + 2] ?? '')) marked.set(path, mark);
        }
      }
      return marked;
    } finally {
      await scratch.remove();
    }
  };
}

/** A diff file or a crafted tree can name any path at all. */
export function staysInside(path: string): boolean {
  return !path.includes('\0') && path.split(/[/\\]/).every((part) => part !== '' && part !== '..');
}

function attributeFilesAbove(paths: readonly string[]): string[] {
  const folders = new Set(paths.map((path) => posix.dirname(path)));
  // A set's iterator also visits what is added on the way.
  for (const folder of folders) folders.add(posix.dirname(folder));
  return [...folders].map((folder) => posix.join(folder, FILE_NAME));
}
