import { expect, test } from '@jest/globals';
import { codeBlock, codeSpan, terminalSafe } from '../../src/core/plain-text.js';

test.each([
  ['a\tb\r\nc', 'a\tb\nc'],
  ['\x1b[31mred\x1b[0m', 'red'],
  ['\x1b]8;;https://evil.example\x07link\x1b]8;;\x07', 'link'],
  ['a\x07\x08\x9b\u202e\u2066\u{e0041}b', 'ab'],
  ['ok\r::error::x', 'ok : :error::x'],
  ['a\n  ::stop-commands::x', 'a\n  : :stop-commands::x'],
  [':\x00:add-mask::x', ': :add-mask::x'],
  ['\u200d:\u200d:error::x', ': :error::x'],
  ['a ##[error]x', 'a ## [error]x'],
  ['std::io::Error, a[::2] and ::before', 'std::io::Error, a[::2] and ::before'],
  ['⚠️ 👩‍💻 می‌خواهم', '⚠️ 👩‍💻 می‌خواهم'],
])('terminalSafe(%j)', (text, expected) => {
  expect(terminalSafe(text)).toBe(expected);
});

test.each([
  ['app/[id]/__init__.py', '`app/[id]/__init__.py`'],
  ['a`b', '``a`b``'],
  ['`a', '`` `a ``'],
  ['a\n\n# b', '`a  # b`'],
  ['', '` `'],
])('codeSpan(%j)', (text, expected) => {
  expect(codeSpan(text)).toBe(expected);
});

test('a code block cannot be closed from inside', () => {
  expect(codeBlock('```\n@octocat', 'js')).toBe('````js\n```\n@octocat\n````');
});
