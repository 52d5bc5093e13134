import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { randomText } from '../../support/credentials.js';
import { cleanEnv, temporaryFolder } from '../../support/repository.js';
import { start } from '../../support/run.js';

const PASSWORD = randomText(20, 1);

/** Gitea does much in queues, so a test waits for what it needs. */
export async function eventually<Value>(look: () => Promise<Value | undefined | false>): Promise<Value> {
  for (let tries = 0; tries < 600; tries++) {
    const value = await look().catch(() => undefined);
    if (value) return value;
    await sleep(200);
  }
  throw new Error(`Waited in vain for ${look}`);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** The `gitea` on the PATH, with an empty database and an administrator. */
export async function startGitea() {
  const [folder, port] = [temporaryFolder(), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const settings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = ${url}/\nDISABLE_SSH = true\nOFFLINE_MODE = true
[database]\nDB_TYPE = sqlite3\nSQLITE_TIMEOUT = 20000
[security]\nINSTALL_LOCK = true
[cron.update_checker]\nENABLED = false\n`;
  writeFileSync(join(folder, 'app.ini'), settings);
  const flags = ['--work-path', folder, '--config', join(folder, 'app.ini')];
  const options = { env: { PATH: process.env.PATH, HOME: folder }, stdio: 'ignore' as const };
  execFileSync('gitea', [...flags, 'migrate'], options);
  const admin = ['--admin', '--username', 'boss', '--password', PASSWORD, '--email', 'boss@example.com'];
  execFileSync('gitea', [...flags, 'admin', 'user', 'create', ...admin, '--must-change-password=false'], options);
  const server = spawn('gitea', [...flags, 'web'], options);
  await eventually(async () => (await fetch(`${url}/api/healthz`)).ok);

  async function send(method: string, path: string, headers: object, body?: object) {
    const init = { method, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
    const response = await fetch(url + path, init);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  async function signIn(login: string) {
    const authorization = `Basic ${Buffer.from(`${login}:${PASSWORD}`).toString('base64')}`;
    const fields = { name: 'tests', scopes: ['all'] };
    const token: string = (await send('POST', `/api/v1/users/${login}/tokens`, { authorization }, fields)).sha1;
    const api = (method: string, path: string, body?: object) =>
      send(method, `/api/v1${path}`, { authorization: `token ${token}` }, body);
    return { login, token, api, submit: (path: string, form: object) => submitForm(url, login, path, form) };
  }
  const boss = await signIn('boss');

  return {
    url,
    boss,
    async addPerson(username: string) {
      const fields = { username, email: `${username}@example.com`, password: PASSWORD, must_change_password: false };
      await boss.api('POST', '/admin/users', fields);
      return signIn(username);
    },

    /** Stands in for a runner: it takes the next job from Gitea, and runs the Action with that job's event and token. */
    async addRunner(repository: string) {
      const service = '/api/actions/runner.v1.RunnerService';
      const { token } = await boss.api('POST', `/repos/${repository}/actions/runners/registration-token`);
      const { runner } = await send(
        'POST',
        `${service}/Register`,
        {},
        { name: 'tests', token, labels: ['ubuntu-latest'] },
      );
      const headers = { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token };
      return async () => {
        const { context } = await eventually(
          async () => (await send('POST', `${service}/FetchTask`, headers, {})).task,
        );
        return (inputs = {}) => runAction(context, inputs);
      };
    },

    async stop() {
      server.kill('SIGKILL');
      await once(server, 'exit');
    },
  };
}

async function runAction(context, inputs: object) {
  const folder = temporaryFolder();
  const file = (name: string, content = '') => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const given = Object.entries({ 'github-token': context.token, host: 'gitea', ...inputs });
  const env = {
    ...cleanEnv,
    ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
    GITHUB_SERVER_URL: context.server_url,
    GITHUB_API_URL: context.api_url,
    GITHUB_GRAPHQL_URL: context.graphql_url,
    GITHUB_REPOSITORY: context.repository,
    GITHUB_EVENT_NAME: context.event_name,
    GITHUB_EVENT_PATH: file('event.json', JSON.stringify(context.event)),
    GITHUB_OUTPUT: file('output'),
  };
  const ended = await start('action.js', [], { env }).finished;
  const reportPath = /^report-path<<.*\n(.*)/m.exec(readFileSync(env.GITHUB_OUTPUT, 'utf8'))?.[1];
  return { ...ended, report: reportPath && JSON.parse(readFileSync(reportPath, 'utf8')) };
}

/** For what only the web page offers, such as replying in a thread and resolving one. */
async function submitForm(url: string, login: string, path: string, form: object) {
  const cookies = new Map<string, string>();
  const visit = async (page: string, fields?: object) => {
    const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
    const body = fields && new URLSearchParams({ _csrf: cookies.get('_csrf') ?? '', ...fields });
    const response = await fetch(url + page, {
      method: body ? 'POST' : 'GET',
      headers: { cookie },
      body,
      redirect: 'manual',
    });
    for (const line of response.headers.getSetCookie()) cookies.set(...(line.split(/[=;]/, 2) as [string, string]));
    if (response.status >= 400) throw new Error(`${page}: ${response.status}`);
  };
  await visit('/user/login');
  await visit('/user/login', { user_name: login, password: PASSWORD });
  await visit('/');
  await visit(path, form);
}
