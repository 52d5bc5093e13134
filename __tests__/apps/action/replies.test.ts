import { afterEach, expect, test } from '@jest/globals';
import { repliesToConsider } from '../../../src/pull-request/commands/replies.js';
import { BUGGY, carefulModel, closeScenarios, scenario } from '../../support/scenario.js';

afterEach(closeScenarios);

async function blocked(config) {
  const base = { 'src/cart.js': 'export const isNeverEmpty = true;\n' };
  const story = await scenario({ config, base, head: { 'src/average.js': BUGGY }, script: carefulModel });
  const [{ id }] = (await story.run()).report.findings;
  const [thread] = story.pull.threads;
  const say = (login, text) => story.command(login, text, { thread });
  return { ...story, id, thread, say };
}

test('an objection is answered once, with the command to dismiss, and changes no status', async () => {
  const { model, id, thread, say, run } = await blocked('review: {answerReplies: true}');
  model.script = () => ({ answer: { answer: 'You are right: the cart is checked first.', agrees: true } });
  const { calls, report } = await say('author', 'Carts are never empty here.');
  expect(calls).toMatchObject([{ prompt: expect.stringMatching(/items\.length.*Carts are never empty/s) }]);
  expect(thread.comments.at(-1).body).toMatch(new RegExp(`You are right.*/ai-review dismiss ${id}`, 's'));
  expect(report).toMatchObject({ findings: [{ id, blocking: true }], usage: { calls: 1 } });
  expect(await run()).toMatchObject({ calls: [], writes: [] });

  model.script = () => ({ answer: { answer: null } });
  expect((await say('maintainer', 'Shall we talk about this on Monday?')).calls).toHaveLength(1);
  expect(thread.comments.at(-1).author).toBe('maintainer');
  expect(await run()).toMatchObject({ calls: [], writes: [] });
  expect((await say('stranger', 'Why is that a bug?')).calls).toEqual([]);
});

test('without the setting a reply costs nothing, and `ask` has the tools and the thread so far', async () => {
  const { model, thread, say } = await blocked();
  expect((await say('author', 'Why would the list be empty?')).calls).toEqual([]);
  model.script = () => ({ text: 'A new customer has no items.' });
  await say('author', '/ai-review ask When?');
  model.script = ({ prompt }) =>
    prompt.includes('isNeverEmpty = true')
      ? { text: 'The flag is not enforced.' }
      : { toolCalls: [{ name: 'read_file', input: { path: 'src/cart.js' } }] };
  const { calls } = await say('maintainer', '/ai-review ask Does the cart prevent that?');
  expect(calls).toHaveLength(2);
  expect(calls[0].prompt).toMatch(/author: Why would.*author: .*When\?.*you: A new customer.*Does the cart/s);
  expect(thread.comments.at(-1).body).toContain('The flag is not enforced.');
});

test.each([
  ['Thanks!', false],
  ['Good catch, fixed in 3fa91c2 👍', false],
  [':+1:', false],
  ['@alice can you check this?', false],
  ['> Why does it fail?\n\nDone.', false],
  ['Thanks, but why?', true],
  ['@github-actions is that so', true],
  ['The `@cached` decorator prevents it.', true],
  ['本当ですか', true],
])('the reply %j is put to the model: %s', (body, isConsidered) => {
  const comment = { id: 1, author: 'github-actions[bot]', body: '' };
  const thread = { comments: [comment, { id: 2, author: 'author', body }] };
  expect(repliesToConsider([{ thread, comment }])).toHaveLength(Number(isConsidered));
});
