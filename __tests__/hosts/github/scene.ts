import { cpSync } from 'node:fs';
import { afterEach } from '@jest/globals';
import { openGitHub } from '../../../src/hosts/github/client.js';
import { connectHost } from '../../../src/hosts/registry.js';
import { type StandIn, startGitHub } from '../../support/github/index.js';
import { createRepository } from '../../support/repository.js';

const started: StandIn[] = [];
afterEach(() => Promise.all(started.splice(0).map((hub) => hub.close())));

const original = Array.from({ length: 40 }, (_, index) => `line ${index + 1}\n`);
const lines = original.with(4, 'five\n').with(29, 'thirty\n');
const template = createRepository({ 'app.js': original.join('') });
template.git('switch', '--quiet', '--create', 'feature');
template.commit({ 'app.js': lines.join('') });

/** A pull request that changes lines 5 and 30 of app.js, so that its hunks are lines 2-8 and 27-33. */
export async function openScene(settings = {}, pullRequest = {}) {
  const repository = createRepository();
  cpSync(template.dir, repository.dir, { recursive: true });
  const hub = await startGitHub(repository, settings);
  started.push(hub);
  const pull = hub.openPullRequest({ head: 'feature', ...pullRequest });
  const options = (token?: string, patience = {}) => ({
    env: hub.env,
    repository: 'acme/shop',
    token,
    patience: { retry: 1, runningJob: 200, ...patience },
  });
  const connect = (token?: string, patience = {}) => openGitHub(options(token, patience));
  const hostWith = (token?: string) => connectHost('github', options(token));
  const operations = () => hub.requests.map(({ operation }) => operation);
  return { repository, lines, hub, pull, connect, hostWith, operations, github: await connect(hub.token()) };
}

export const inline = (line: number, fields = {}) => ({
  path: 'app.js',
  line,
  side: 'RIGHT' as const,
  body: `About line ${line}`,
  ...fields,
});

export const LOST_ANSWER = { status: 502, afterEffect: true };
