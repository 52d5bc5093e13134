import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveGit } from '../git-http.js';
import { authenticate, requireRead, signedIn } from './access.js';
import { prepareGraphql } from './graphql.js';
import type { Json } from './openapi.js';
import { type Answer, prepareRest, refusalAnswer } from './rest.js';
import { Refusal, type World } from './world.js';

export interface LoggedRequest {
  /** An OpenAPI operation id such as `pulls/create-review`, or `graphql`, `graphql-mutation` or `git`. */
  operation: string;
  method: string;
  path: string;
  body?: Json;
  /** It asks for a change, whether or not one came about. */
  isWrite: boolean;
  /** The change came about, whatever was answered. */
  tookEffect: boolean;
  status?: number;
}

export interface Fault extends Partial<Answer> {
  /** The request is carried out first, as when a 502 follows a successful write. */
  afterEffect?: boolean;
  /** In place of a status: never answer, close the connection, or close it halfway through the body. */
  connection?: 'hang' | 'reset' | 'truncate';
}

export interface Hooks {
  /** Asked in turn before each request is carried out; the first fault counts. They may change the world, or wait. */
  before: Set<(request: LoggedRequest) => Fault | undefined | Promise<Fault | undefined>>;
  /** Awaited between a write taking effect and its answer. */
  afterWrite: Set<(request: LoggedRequest) => unknown>;
}

export async function serve(world: World) {
  const requests: LoggedRequest[] = [];
  const violations: string[] = [];
  const hooks: Hooks = { before: new Set(), afterWrite: new Set() };

  async function faultFor(request: LoggedRequest) {
    requests.push(request);
    for (const hook of [...hooks.before]) {
      const fault = await hook(request);
      if (fault) return fault;
    }
    return undefined;
  }

  async function handleGit(incoming: IncomingMessage, response: ServerResponse, url: URL, pathInfo: string) {
    const logged = { operation: 'git', method: incoming.method ?? '', path: url.pathname };
    const [fault] = await Promise.all([
      faultFor({ ...logged, isWrite: false, tookEffect: false }),
      sleep(world.settings.latency),
    ]);
    const refusal = fault ?? gitRefusal(world, url, incoming.headers.authorization);
    if (refusal) return send(response, refusal);
    if (incoming.method === 'GET') world.followBranches();
    await serveGit(incoming, response, { gitDir: world.git.gitDir, pathInfo });
  }

  async function handleApi(incoming: IncomingMessage, response: ServerResponse, url: URL) {
    // The stand-in's own work counts as part of the latency.
    const latency = sleep(world.settings.latency);
    const { method = 'GET', headers } = incoming;
    const written = await text(incoming).catch(() => undefined);
    if (written === undefined) return;
    const body = written ? JSON.parse(written) : undefined;
    const isGraphql = /^(\/api)?\/graphql$/.test(url.pathname);
    const { operation, isWrite, carryOut } = isGraphql
      ? prepareGraphql(world, body)
      : prepareRest(world, method, url, body);
    const path = url.pathname + url.search;
    const request: LoggedRequest = { operation, method, path, body, isWrite, tookEffect: false };

    const fault = await faultFor(request);
    let answer: Fault | undefined = fault;
    if (!fault || fault.afterEffect) {
      world.followBranches();
      const real = carryOut(headers.authorization, (problem) => violations.push(`${method} ${path}: ${problem}`));
      request.tookEffect = isWrite && real.status < 300 && !real.body?.errors;
      answer ??= real;
    }
    request.status = answer?.status;
    if (request.tookEffect) for (const hook of [...hooks.afterWrite]) await hook(request);
    await latency;
    send(response, answer ?? {});
  }

  const server = createServer((incoming, response) => {
    const url = new URL(incoming.url ?? '/', world.url);
    const pathInfo = /\/(info\/refs|git-upload-pack)$/.exec(url.pathname)?.[0];
    const handled = pathInfo ? handleGit(incoming, response, url, pathInfo) : handleApi(incoming, response, url);
    handled.catch((error) => {
      violations.push(`${incoming.method} ${incoming.url}: ${error.stack}`);
      send(response, { status: 500 });
    });
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  world.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const stop = () =>
    new Promise((resolve) => {
      server.close(resolve);
      server.closeAllConnections();
    });
  return { requests, violations, hooks, stop };
}

function gitRefusal(world: World, url: URL, authorization: string | undefined): Answer | undefined {
  try {
    const caller = authenticate(world, authorization);
    const name = url.pathname.split('/').slice(1, 3).join('/');
    if (name.replace(/\.git$/, '') !== world.fullName) throw new Refusal(404, 'Repository not found.');
    if (world.settings.private) requireRead(world, signedIn(caller), 'contents');
    return undefined;
  } catch (error) {
    return { ...refusalAnswer(error), headers: { 'www-authenticate': 'Basic realm="GitHub"' } };
  }
}

function send(response: ServerResponse, { status = 200, body, headers, connection }: Fault) {
  const json = { 'content-type': 'application/json; charset=utf-8' };
  if (connection === 'hang') return;
  if (connection === 'reset') response.destroy();
  else if (connection === 'truncate') response.writeHead(status, json).write('[{"id":', () => response.destroy());
  else if (typeof body === 'string') response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  else response.writeHead(status, { ...json, ...headers }).end(JSON.stringify(body));
}
