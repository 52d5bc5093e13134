import { expect, test } from '@jest/globals';
import { parseCommand } from '../../../src/pull-request/commands/parse.js';

test.each([
  ['/ai-review dismiss 3fa91c it is fine', { verb: 'dismiss', findingId: '3fa91c', text: 'it is fine' }],
  ['  /AI-Review Dismiss `3FA91C`: fine\r\nreally', { verb: 'dismiss', findingId: '3fa91c', text: 'fine\nreally' }],
  ['Thanks!\n\n/ai-review accept', { verb: 'accept', text: '' }],
  ['/ai-review dismiss facade is meant', { verb: 'dismiss', text: 'facade is meant' }],
  ['/ai-review dismiss 100000 rows at most', { verb: 'dismiss', text: '100000 rows at most' }],
  [
    '/ai-review override 0123abc the provider is down',
    { verb: 'override', sha: '0123abc', text: 'the provider is down' },
  ],
  ['/ai-review override defaced key', { verb: 'override', text: 'defaced key' }],
  ['/ai-review learn 3fa91c is our brand colour', { verb: 'learn', text: '3fa91c is our brand colour' }],
  ['/ai-review', { verb: undefined, text: '' }],
  ['> /ai-review dismiss 3fa91c fine\nWhy?', undefined],
  ['```\n/ai-review review\n```', undefined],
  ['Try /ai-review review', undefined],
  ['/ai-reviewer review', undefined],
  ['<!-- ai-review:reply -->\n/ai-review review', undefined],
])('%j', (body, expected) => {
  expect(parseCommand(body)).toEqual(expected);
});
