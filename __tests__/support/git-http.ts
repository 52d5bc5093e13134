import { spawn } from 'node:child_process';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { cleanEnv } from './repository.js';

interface Target {
  /** The repository's git directory: a bare repository, or the `.git` of a working one. */
  gitDir: string;
  /** What follows the repository in the URL's path: `/info/refs` or `/git-upload-pack`. */
  pathInfo: string;
  /** False plays a server without partial clone. */
  filters?: boolean;
}

/** Answers one request of git's smart HTTP protocol. Like GitHub, it allows filters and any object id as a want. */
export function serveGit(request: IncomingMessage, response: ServerResponse, target: Target) {
  const { gitDir, pathInfo, filters = true } = target;
  const settings = ['-c', `uploadpack.allowFilter=${filters}`, '-c', 'uploadpack.allowAnySHA1InWant=true'];
  const backend = spawn('git', [...settings, 'http-backend'], {
    env: {
      ...cleanEnv,
      GIT_PROJECT_ROOT: gitDir,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: pathInfo,
      REQUEST_METHOD: request.method,
      QUERY_STRING: request.url?.split('?')[1] ?? '',
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      HTTP_GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
    },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  request.pipe(backend.stdin).on('error', () => {});

  const chunks: Buffer[] = [];
  backend.stdout.on('data', (chunk) => chunks.push(chunk));
  backend.on('close', () => {
    const output = Buffer.concat(chunks);
    const headerEnd = output.indexOf('\r\n\r\n');
    const lines = output.subarray(0, headerEnd).toString().split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
    response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(headerEnd + 4));
  });
}
