import { expect, test } from '@jest/globals';
import { withRedaction } from '../../src/pull-request/publish/redacted-host.js';
import { decodeMarker, isUntouched, withMarker } from '../../src/pull-request/state/markers.js';
import { emptyState } from '../../src/review/state.js';
import { redactor } from '../../src/secrets/redact.js';
import { inline, openScene } from '../hosts/github/scene.js';
import { randomText } from '../support/credentials.js';
import { ALL_PERMISSIONS } from '../support/scenario.js';

const SECRET = randomText(24, 1);

async function openExit() {
  const { hub, pull, hostWith } = await openScene();
  return { hub, pull, host: withRedaction(await hostWith(hub.token(ALL_PERMISSIONS)), 1, redactor([SECRET])) };
}

test('no write lets a secret out', async () => {
  const { hub, pull, host } = await openExit();
  const text = `It is ${SECRET}.`;
  const comments = [inline(5, { body: `\`\`\`suggestion\n${text}\n\`\`\`` })];
  await host.createReview(1, { commit: pull.head, event: 'REQUEST_CHANGES', body: text, comments });
  expect(pull.threads[0].comments[0].body).toBe('```\nIt is [REDACTED].\n```');
  await host.dismissReview(1, pull.reviews[0].id, text);
  await host.createComment(1, text);
  await host.updateComment(pull.comments[0].id, text);
  const [thread] = (await host.readConversation(1)).threads;
  await host.replyInThread(1, thread, text);
  await host.updateInlineComment(thread.comments[0].id, text);
  const annotations = [{ path: 'app.js', line: 5, endLine: 5, level: 'notice', title: text, message: text }];
  await host.publishCheckRun({
    name: 'n',
    head: pull.head,
    conclusion: 'success',
    title: text,
    summary: text,
    annotations,
  });
  const issue = await host.issues.create({ title: text, body: text, label: 'l' }, async () => undefined);
  await host.issues.createComment(issue.number, text);

  const written = hub.writes().map(({ body }) => JSON.stringify(body));
  expect(written).toHaveLength(9);
  expect(written.filter((body) => body.includes(SECRET) || !body.includes('[REDACTED]'))).toEqual([]);
});

test('a marker stays readable, its prose is redacted, and a checksum notices any later edit', async () => {
  const { pull, host } = await openExit();
  const state = (summary: string) => ({ ...emptyState(), head: pull.head, model: { names: ['m'], summary } });
  await host.createComment(1, withMarker('summary', 'a b', `token = ${SECRET}`, state(`Adds ${SECRET}`)));
  const [{ body }] = pull.comments;
  expect(decodeMarker('summary', 'a b', body)).toEqual(state('Adds [REDACTED]'));

  const holds = (text: string, number = 1) =>
    isUntouched({ body: text, editedByOther: true, editorUnknown: true }, number);
  expect([holds(body), holds(`${body.replaceAll('\n', '\r\n')}\r\n`)]).toEqual([true, true]);
  expect([holds(body, 2), holds(body.replace('token', 'key')), holds(body.replace(/.*checksum.*\n/, ''))]).toEqual([
    false,
    false,
    false,
  ]);
  expect(isUntouched({ body, editedByOther: true }, 1)).toBe(false);
});
