import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

/** The files beneath `folder` of a package, by their path in it. */
export function filesOf(root: string, folder: string): Record<string, Buffer> {
  const paths = readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path)]));
}
