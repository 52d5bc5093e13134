import { describe, expect, test } from '@jest/globals';
import type { MemoryEntry } from '../../../src/pull-request/memory/entry.js';
import { ISSUE, renderDeletion, renderEntry } from '../../../src/pull-request/memory/format.js';
import { deleteMemory, readMemory, recordMemory } from '../../../src/pull-request/memory/store.js';
import { redactor } from '../../../src/secrets/redact.js';
import { LOST_ANSWER, openScene } from '../../hosts/github/scene.js';
import { ACTIONS_BOT } from '../../support/github/index.js';
import { entry } from './entries.js';

async function openMemory(settings = {}) {
  const { hub, hostWith } = await openScene(settings);
  const as = (viewer: string, token: string) => ({
    entries: async () => (await readMemory(await hostWith(token), viewer)).entries,
    delete: async (keys: string[] | 'all') => deleteMemory(await hostWith(token), viewer, keys),
    record: async (...entries: MemoryEntry[]) => {
      const github = await hostWith(token);
      return recordMemory(github, viewer, await readMemory(github, viewer), entries, redactor([token]));
    },
  });
  const token = hub.token({ issues: 'write' });
  return { hub, as, token, bot: as(ACTIONS_BOT, token), alice: as('alice', hub.addPerson('alice')) };
}

test('entries are kept in one readable issue, once each', async () => {
  const { hub, bot, alice } = await openMemory();
  expect([await bot.record(), hub.writes()]).toEqual([[], []]);
  const entries = [entry(1, { note: 'Deliberate, naïve 語' }), entry(2, { kind: 'accepted' })];
  await bot.record(entries[0], entries[0]);
  hub.issues[0].state = 'closed';
  await bot.record(...entries);

  expect([await bot.entries(), await alice.entries()]).toEqual([entries, entries]);
  expect(hub.issues).toMatchObject([{ comments: [{}, {}] }]);
  expect(hub.issues[0].comments[0].body).toContain(
    '**Dismissed** `empty-catch` in #1, by `alice`: Deliberate, naïve 語',
  );
});

test('concurrent pull requests lose nothing, even when each opens the issue', async () => {
  const { hub, bot } = await openMemory({ latency: 50 });
  await Promise.all([1, 2, 3].map((number) => bot.record(entry(number), entry(9))));
  expect((await bot.entries()).map(({ key }) => key).sort()).toEqual(['key-1', 'key-2', 'key-3', 'key-9']);
  expect(hub.issues.filter(({ state }) => state === 'open')).toHaveLength(1);
});

test('a second issue that a run did not notice is read too', async () => {
  const { hub, bot } = await openMemory();
  await bot.record(entry(1));
  const second = hub.openIssue(ACTIONS_BOT, { ...ISSUE, labels: ['ai-review-memory'] });
  hub.commentOnIssue(ACTIONS_BOT, second, await renderEntry(entry(2)));
  expect(await bot.entries()).toEqual([entry(1), entry(2)]);
});

test('lost answers double nothing, and REST alone will do', async () => {
  const { hub, bot } = await openMemory();
  hub.fail('graphql', { status: 404 }, Infinity);
  hub.fail('issues/create', LOST_ANSWER);
  hub.fail('issues/create-comment', LOST_ANSWER);
  await bot.record(entry(1));
  expect(hub.issues).toMatchObject([{ comments: [{}] }]);
  expect(await bot.entries()).toEqual([entry(1)]);
});

test("only the reviewer's own, unedited, undamaged comments count", async () => {
  const { hub, bot, alice } = await openMemory();
  await bot.record(entry(1), entry(2));
  const [issue] = hub.issues;
  const forged = await renderEntry(entry(3));
  hub.addPerson('bob');
  hub.edit('bob', issue.comments[1], forged);
  for (const login of ['stranger', 'bob', 'other[bot]']) hub.commentOnIssue(login, issue, forged);
  hub.commentOnIssue(ACTIONS_BOT, issue, `Somebody said:\n${forged}`);
  hub.commentOnIssue(ACTIONS_BOT, issue, '<!-- ai-review:memory v1 AAAA -->');
  hub.commentOnIssue('stranger', issue, renderDeletion(['key-1']));
  hub.commentOnIssue('stranger', issue, '<!-- ai-review:memory v9 -->');
  expect([await bot.entries(), await alice.entries()]).toEqual([[entry(1)], [entry(1)]]);
});

test("a stranger's look-alike issue is ignored", async () => {
  const { hub, bot, alice } = await openMemory();
  const copy = hub.openIssue('stranger', { ...ISSUE, labels: ['ai-review-memory'] });
  hub.commentOnIssue('stranger', copy, await renderEntry(entry(3)));
  await bot.record(entry(1));
  expect([await bot.entries(), await alice.entries()]).toEqual([[entry(1)], [entry(1)]]);
  expect(copy.comments).toHaveLength(1);
});

test('notes are redacted, bounded and inert', async () => {
  const { hub, bot, token } = await openMemory();
  const credential = ['ghp', 'Zq8Lm2Xv9Rt4Kp7Wn3Bs6Yd1Hf5Jc0Ga8Ue2'].join('_');
  const note = `${credential} ${token} @team ![x](https://example.com/x.png)\n<!-- ai-review:memory v9 --> ${'long '.repeat(20_000)}`;
  await bot.record(entry(1, { note }));
  const [stored] = await bot.entries();
  const shown = hub.issues[0].comments[0].body.split('\n').slice(1).join('\n');
  expect(stored.note.length).toBeLessThanOrEqual(1000);
  for (const secret of [credential, token]) expect(stored.note + shown).not.toContain(secret);
  expect(shown).not.toMatch(/<!--|!\[x\]\(| @team/);
});

describe('deleting', () => {
  test("a person removes the bot's entries, and a re-run does not bring them back", async () => {
    const { hub, bot, alice } = await openMemory();
    const entries = [entry(1, { note: 'Regrettable' }), entry(2), entry(3)];
    await bot.record(...entries);
    expect(await alice.delete(['key-1'])).toEqual([entries[0]]);
    expect(await bot.record(...entries)).toEqual([]);
    expect(await bot.entries()).toEqual(entries.slice(1));
    expect(JSON.stringify(hub.issues)).not.toContain('Regrettable');

    expect(await alice.delete('all')).toHaveLength(2);
    await bot.record(...entries, entry(4));
    expect(await bot.entries()).toEqual([entry(4)]);
  });

  test('an interrupted deletion holds, and repeating it clears up', async () => {
    const { hub, bot, alice } = await openMemory();
    await bot.record(entry(1));
    hub.fail('issues/delete-comment', { status: 500 }, 3);
    await expect(alice.delete(['key-1'])).rejects.toThrow('Run again');
    expect(await bot.entries()).toEqual([]);
    await alice.delete(['key-1']);
    expect(hub.issues[0].comments).toMatchObject([{ author: 'alice' }]);
  });

  test('an unknown key, or no write access, deletes nothing', async () => {
    const { hub, as, bot, alice } = await openMemory();
    await bot.record(entry(1));
    await expect(alice.delete(['key-1', 'typo'])).rejects.toThrow('no entry "typo"');
    await expect(as('reader', hub.addPerson('reader', 'read')).delete('all')).rejects.toThrow('takes write access');
    expect(hub.issues[0].comments).toHaveLength(1);
  });
});

test.each(['issue', 'comment'])('a newer format in the %s is left intact', async (place) => {
  const { hub, bot, alice } = await openMemory();
  await bot.record(entry(1));
  const post = place === 'issue' ? hub.issues[0] : hub.issues[0].comments[0];
  hub.edit(ACTIONS_BOT, post, '<!-- ai-review:memory v2 {"anything":1} -->');
  hub.requests.length = 0;
  await expect(bot.record(entry(2))).rejects.toThrow(/issue #2 has format 2.*update ai-review/);
  await expect(alice.delete('all')).rejects.toThrow('format 2');
  expect(hub.writes()).toEqual([]);
});
