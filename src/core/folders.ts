import { posix } from 'node:path';

/** The folders that hold a path, nearest first. The root is `.`. */
export function foldersAbove(path: string): string[] {
  const folders = [posix.dirname(path)];
  for (let folder = posix.dirname(path); folder !== posix.dirname(folder); folder = posix.dirname(folder)) {
    folders.push(posix.dirname(folder));
  }
  return folders;
}

/** How many leading folders two paths share. */
export function closeness(a: string, b: string): number {
  const [first, second] = [a.split('/').slice(0, -1), b.split('/').slice(0, -1)];
  const fork = first.findIndex((folder, index) => folder !== second[index]);
  return fork === -1 ? first.length : fork;
}
