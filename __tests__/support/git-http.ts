import { execFile } from 'node:child_process';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { cleanEnv } from './repository.js';

interface Target {
  /** The repository's git directory: a bare repository, or the `.git` of a working one. */
  gitDir: string;
  /** What follows the repository in the URL's path: `/info/refs` or `/git-upload-pack`. */
  pathInfo: string;
  /** False plays a server without partial clone. */
  filters?: boolean;
}

/** In version 2 of the protocol only a listing of refs changes with time. Packs are asked for by object id. */
const lasting = new Map<string, Buffer>();

/** Answers one request of git's smart HTTP protocol. Like GitHub, it allows filters and any object id as a want. */
export async function serveGit(request: IncomingMessage, response: ServerResponse, target: Target) {
  const sent = await buffer(request).catch(() => undefined);
  if (!sent) return;
  const input = request.headers['content-encoding'] === 'gzip' ? gunzipSync(sent) : sent;
  const protocol = request.headers['git-protocol']?.toString();
  const isGreeting = target.pathInfo === '/info/refs';

  const key = JSON.stringify([target, protocol, input.toString()]);
  const known = lasting.get(key);
  const { output, failed } = known ? { output: known } : await uploadPack(target, isGreeting, protocol, input);
  const isVersion2 = protocol === 'version=2';
  if (isVersion2 && !failed && !input.includes('command=ls-refs')) lasting.set(key, output);

  response.writeHead(200, {
    'content-type': `application/x-git-upload-pack-${isGreeting ? 'advertisement' : 'result'}`,
  });
  if (isGreeting && !isVersion2) response.write('001e# service=git-upload-pack\n0000');
  response.end(output);
}

/** What `git http-backend` would start, without the two processes in between. */
function uploadPack(
  { gitDir, filters = true }: Target,
  isGreeting: boolean,
  protocol: string | undefined,
  input: Buffer,
) {
  const settings = ['-c', `uploadpack.allowFilter=${filters}`, '-c', 'uploadpack.allowAnySHA1InWant=true'];
  const args = [...settings, 'upload-pack', '--stateless-rpc', ...(isGreeting ? ['--advertise-refs'] : []), gitDir];
  const options = { env: { ...cleanEnv, GIT_PROTOCOL: protocol }, encoding: 'buffer', maxBuffer: 2 ** 30 } as const;
  return new Promise<{ output: Buffer; failed?: boolean }>((resolve) => {
    const { stdin } = execFile('git', args, options, (error, output) => resolve({ output, failed: error !== null }));
    stdin?.on('error', () => {}).end(input);
  });
}
