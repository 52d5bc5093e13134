import { expect, test } from '@jest/globals';
import { ACTIONS_BOT } from '../../support/github/index.js';
import { createRepository } from '../../support/repository.js';
import { openScene } from './scene.js';

const PATH = 'shared/review policy.yml';

test("another repository's file is read at a branch, a tag or a commit on one, and never at a pull request", async () => {
  const { hub, hostWith } = await openScene();
  const policy = createRepository();
  const first = policy.commit({ [PATH]: 'first\n' });
  policy.git('tag', 'v1');
  policy.commit({ [PATH]: 'second\n' });
  policy.git('switch', '--quiet', '--create', 'team/next');
  const onBranch = policy.commit({ [PATH]: 'third\n' });
  policy.commit({ [PATH]: 'fourth\n' });
  policy.git('switch', '--quiet', '--detach', 'main');
  const proposed = policy.commit({ [PATH]: 'a stranger wrote this\n' });
  policy.git('update-ref', 'refs/pull/1/head', proposed);
  hub.addRepository('acme/policy', policy);
  const host = await hostWith(hub.token());
  const read = async (ref?: string, path = PATH) => (await host.readFile('acme/policy', path, ref))?.toString();

  const refs = [undefined, 'v1', 'team/next', first.slice(0, 10), onBranch, 'missing', proposed.slice(0, 5)];
  expect(await Promise.all(refs.map((ref) => read(ref)))).toEqual([
    ...['second\n', 'first\n', 'fourth\n', 'first\n', 'third\n'],
    ...[undefined, undefined],
  ]);
  expect(await read(undefined, 'missing.yml')).toBeUndefined();
  await expect(read(undefined, 'shared')).rejects.toThrow('is not a file');
  await expect(read(undefined, '../../shop/contents/app.js')).rejects.toThrow('is not a file of a repository');
  for (const ref of ['refs/pull/1/head', 'pull/1/head', proposed, 'main~1']) {
    await expect(read(ref)).rejects.toThrow('is not a branch or tag of acme/policy');
  }
});

test('a repository that the token cannot see is an error, not a missing file', async () => {
  const { hub, hostWith } = await openScene();
  hub.addRepository('acme/policy', createRepository({ [PATH]: 'x\n' }), { isPrivate: true });
  const readAs = async (token: string) => (await hostWith(token)).readFile('acme/policy', PATH);
  await expect(readAs(hub.token())).rejects.toThrow(/acme\/policy.*`contents: read`/);
  expect(String(await readAs(hub.addPerson('alice')))).toBe('x\n');
});

test("a token's access and the workflows are read without a write", async () => {
  const { hub, hostWith, repository } = await openScene();
  const accessOf = async (token: string) => (await hostWith(token)).readAccess();
  expect(await accessOf(hub.token())).toEqual({ login: ACTIONS_BOT, canWrite: undefined, hasIssues: true });
  expect(await accessOf(hub.addPerson('alice'))).toMatchObject({ login: 'alice', canWrite: true });
  expect(await accessOf(hub.addPerson('bob', 'read'))).toMatchObject({ canWrite: false });

  const host = await hostWith(hub.token());
  expect(await host.readWorkflows()).toEqual([]);
  repository.git('switch', '--quiet', 'main');
  repository.commit({ '.github/workflows/review.yml': 'name: Review\n', '.github/workflows/notes.md': 'x' });
  expect(await host.readWorkflows()).toEqual([{ path: '.github/workflows/review.yml', text: 'name: Review\n' }]);
  expect(hub.writes()).toEqual([]);
});
