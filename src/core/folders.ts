import { posix } from 'node:path';

/** The folders that hold a path, nearest first. The root is `.`. */
export function foldersAbove(path: string): string[] {
  const folders = [posix.dirname(path)];
  for (let folder = posix.dirname(path); folder !== posix.dirname(folder); folder = posix.dirname(folder)) {
    folders.push(posix.dirname(folder));
  }
  return folders;
}
