// What another file holds as well is neither lost when it goes, nor new when it comes.
import { posix } from 'node:path';
import { addedTexts, type ChangedFile, type Tree } from '../../core/change.js';
import { isPackCode, isTest } from '../../languages/path-kind.js';
import { type ChangedLine, essenceOf, readTexts } from './edit.js';

const MAX_NEIGHBOURS = 200;

/** A copy may have a namespace or a header of its own. */
const MIN_COPIED_SHARE = 0.8;

/** Whether a new file repeats one of the same name, with this line. */
export async function isCopied(file: ChangedFile, line: string, tree?: Tree): Promise<boolean> {
  const namesakes = await readTexts(tree, (path) => posix.basename(path) === posix.basename(file.path), MAX_NEIGHBOURS);
  const lines = addedTexts(file).map(essenceOf).filter(Boolean);
  return namesakes
    .map((text) => new Set(text.split('\n').map(essenceOf)))
    .some(
      (old) =>
        old.has(essenceOf(line)) && lines.filter((each) => old.has(each)).length >= lines.length * MIN_COPIED_SHARE,
    );
}

/** Whether a file beside this one holds a test of some name, with some assertions. */
export async function readCopies(path: string, tree?: Tree) {
  const isNeighbour = (each: string) =>
    each !== path && posix.dirname(each) === posix.dirname(path) && isTest(each) && isPackCode(each);
  const texts = (await readTexts(tree, isNeighbour, MAX_NEIGHBOURS)).map(essenceOf);
  return (name: string, assertions: readonly ChangedLine[]): boolean => {
    const parts = [name, ...assertions.map(({ text }) => text)].map(essenceOf);
    return texts.some((text) => parts.every((part) => text.includes(part)));
  };
}
