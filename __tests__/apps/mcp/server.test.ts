import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { BUG, fixingModel } from '../../local/support.js';
import { startModelServer } from '../../support/model-server.js';
import { cleanEnv, createRepository, temporaryFolder } from '../../support/repository.js';
import { dist } from '../../support/run.js';

const open = [];
afterEach(() => Promise.all(open.splice(0).map((each) => each.close())));

async function connect(baseUrl) {
  const repository = createRepository({ 'README.md': '# Shop\n' });
  repository.write({ 'a.js': BUG, 'b.js': 'eval(b);\n' });
  const client = new Client({ name: 'test', version: '1' });
  open.push(client);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(dist, 'cli.js'), 'mcp', '--provider', 'openai', '--base-url', baseUrl],
      cwd: repository.dir,
      env: { ...cleanEnv, HOME: temporaryFolder(), OPENAI_API_KEY: 'a-key-for-the-tests' },
    }),
  );
  return { client, call: (name, input, options) => client.callTool({ name, arguments: input }, undefined, options) };
}

test('the official client lists and calls both tools', async () => {
  const model = await startModelServer(fixingModel);
  open.push(model);
  const { client, call } = await connect(model.url);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['review', 'findings']);

  const messages = [];
  const result = await call('review', { paths: ['a.js'] }, { onprogress: ({ message }) => messages.push(message) });
  const report = JSON.parse(result.content[0].text);
  expect(report).toMatchObject({ version: 1, paths: ['a.js'], findings: [{ path: 'a.js', source: 'model' }] });
  expect(result.structuredContent).toEqual(report);
  expect(messages.length).toBeGreaterThan(1);

  expect((await call('findings', { status: 'open' })).structuredContent.findings).toEqual(report.findings);
  expect((await call('findings', { status: 'fixed' })).structuredContent.findings).toEqual([]);
  expect(await call('review', { base: 'nowhere' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('Unknown ref "nowhere"') }],
  });
  expect(await call('review', { baseUrl: model.url })).toMatchObject({ isError: true });
  expect(model.requests).toHaveLength(1);
});

test('a cancelled call hangs up on the model, and the server goes on', async () => {
  const silent = createServer();
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  open.push(silent);
  const { client, call } = await connect(`http://127.0.0.1:${silent.address().port}/v1`);
  const controller = new AbortController();
  const reviewing = call('review', {}, { signal: controller.signal });
  const [, response] = await once(silent, 'request');
  const hungUp = once(response, 'close');
  controller.abort();
  await expect(reviewing).rejects.toThrow();
  await hungUp;
  expect((await client.listTools()).tools).toHaveLength(2);
});
