import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach } from '@jest/globals';
import { type LocalOptions, openLocalChange } from '../../src/change/local.js';
import { type Change, type ChangedFile, diffLines } from '../../src/core/change.js';
import { serveGit } from '../support/git-http.js';
import { cleanEnv } from '../support/repository.js';

const cleanUps: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

export async function closedAfterTest<Opened extends Pick<Change, 'close'>>(opening: Promise<Opened>) {
  const opened = await opening;
  cleanUps.push(() => opened.close());
  return opened;
}

export const openLocal = (cwd: string, options: Partial<LocalOptions> = {}) =>
  closedAfterTest(openLocalChange({ cwd, env: cleanEnv, ...options }));

export const pathsOf = (change: Pick<Change, 'files'>) => change.files.map((file) => file.path);

/** A file's changed lines as `+NEW_LINE text` and `-OLD_LINE text`. */
export const editsOf = (file?: ChangedFile) =>
  diffLines(file as ChangedFile)
    .filter((line) => line.kind !== 'context')
    .map((line) => (line.kind === 'add' ? `+${line.newLine} ${line.text}` : `-${line.oldLine} ${line.text}`));

export const numbered = (amount: number, word = 'line') =>
  Array.from({ length: amount }, (_, index) => `${word} ${index + 1}\n`).join('');

export const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

export function filesUnder(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => join(entry.parentPath, entry.name)).sort();
}

/** Changes when any file beneath the folder is added, removed or rewritten. */
export const fingerprint = (folder: string) =>
  filesUnder(folder).map((file) => `${file} ${createHash('sha1').update(readFileSync(file)).digest('hex')}`);

interface ServerOptions {
  token?: string;
  filters?: boolean;
  /** Returns true when it has dealt with the request itself. */
  intercept?: (request: IncomingMessage, response: ServerResponse) => unknown;
}

export async function startGitServer(dir: string, { token, filters, intercept }: ServerOptions = {}) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    if (intercept?.(request, response) === true) return;
    const sent = request.headersDistinct.authorization?.join();
    if (token && sent !== `Basic ${btoa(`x-access-token:${token}`)}`) {
      response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
      return;
    }
    const pathInfo = new URL(request.url ?? '', 'http://host').pathname.replace('/shop.git', '');
    serveGit(request, response, { gitDir: join(dir, '.git'), pathInfo, filters });
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const stop = () => server.close().closeAllConnections();
  cleanUps.push(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/shop.git`, requests, stop };
}
