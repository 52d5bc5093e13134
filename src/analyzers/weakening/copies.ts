// A test that is removed is no loss while a file beside it holds the same one.
import { posix } from 'node:path';
import type { Tree } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import { isPackCode, isTest } from '../../languages/path-kind.js';
import { type ChangedLine, essenceOf } from './edit.js';

const MAX_NEIGHBOURS = 200;

export async function readCopies(path: string, tree?: Tree) {
  const neighbours = ((await tree?.list()) ?? [])
    .map((entry) => entry.path)
    .filter((each) => each !== path && posix.dirname(each) === posix.dirname(path) && isTest(each) && isPackCode(each));
  const contents = await tree?.read(neighbours.slice(0, MAX_NEIGHBOURS), LIMITS.addedBytesPerFile);
  const texts = Array.from(contents?.values() ?? [], essenceOf);
  return (name: string, assertions: readonly ChangedLine[]): boolean => {
    const parts = [name, ...assertions.map(({ text }) => text)].map(essenceOf);
    return texts.some((text) => parts.every((part) => text.includes(part)));
  };
}
