import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf, UserError } from './errors.js';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
};

/** A file that the user named. `what` says what it was given as. */
export async function readNamedFile(
  cwd: string,
  name: string,
  what: string,
): Promise<{ name: string; bytes: Uint8Array }> {
  try {
    return { name, bytes: await readFile(resolve(cwd, name)) };
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new UserError(`Cannot read the ${what} ${name}: ${cause}. Check the path.`);
  }
}
