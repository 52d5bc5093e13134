import { expect, test } from '@jest/globals';
import { converse } from '../../src/llm/converse.js';
import { TOKEN, useModel } from './harness.js';

const model = useModel();
const ask = (task: object, session = model.open()) =>
  converse(session, { system: 'Answer.', user: 'Hello.', read: (text) => JSON.parse(text), ...task });

test('instructions, the prompt and every string of the answer are masked', async () => {
  model.server.script = () => ({ text: `{"list":[{"said":"${TOKEN.replace('_', '\\u005f')}","count":1}]}` });
  const outcome = await ask({ system: `Use ${TOKEN}.`, user: `See\n${TOKEN}` });
  expect(model.server.requests[0].prompt).toMatch(/^Use \[REDACTED\]\.\nSee\n\[REDACTED\]\n/);
  expect(outcome).toMatchObject({ value: { list: [{ said: '[REDACTED]', count: 1 }] } });
});

test('code that is redacted already is sent as it is, whatever the prose around it holds', async () => {
  const statement = 'user.isAdmin=1;';
  const code = `7+${statement}\n8+const key = "[REDACTED]";`;
  await ask({ user: `password = "${statement}"\n${code}`, redacted: [code] });
  expect(model.server.requests[0].prompt).toContain(`password = "[REDACTED]"\n${code}\n`);
});

test('a cut leaves no half of a secret, however much is masked before it', async () => {
  const { clip } = model.open();
  expect(await clip(`See ${TOKEN} now`, 12)).toBe('See [REDACT…');
  const clipped = await clip(`${TOKEN} `.repeat(5000), 20_000);
  expect(clipped).toHaveLength(20_000);
  expect(clipped).not.toContain('ghp');
});

test("today's date is in the prompt and not in the cached instructions", async () => {
  const session = model.open();
  await ask({}, session);
  const [system, user] = model.server.requests[0].body.messages;
  expect(system.content).toBe('Answer.');
  expect(user.content).toBe(`Hello.\n\nToday is ${session.today}.`);
  expect(Math.abs(Date.parse(session.today) - Date.now())).toBeLessThan(2 * 86_400_000);
});
