import { describe, expect, test } from '@jest/globals';
import { inertLine, inertMarkdown } from '../../../src/render/markdown/inert.js';
import { liveParts, shown } from './render.js';

describe.each([
  ['inertMarkdown', inertMarkdown],
  ['inertLine', inertLine],
])('%s', (_name, inert) => {
  test.each([
    'Rename snake_case_name to MAX_SIZE',
    'Fails when a < b && c >= d, or x <= 3',
    'items[0] and matrix[i][j] are read as 2 * n',
    'Use `@Override`, `<b>` and `https://example.com` here',
    'A span with a tick: ``a`b``',
    'std::vector::size is O(1) in C# & C++',
    'It costs $5 (50% off)!',
    '配列が空の場合、例外になります。',
    '¿Qué pasa si la lista está vacía? 👩‍💻 ⚠️',
  ])('leaves %j as it is', (text) => {
    expect(inert(text)).toBe(text);
  });

  test.each([
    'Returns List<String>, not Map<K, List<V>>',
    'Override __init__ and _private',
    'Pass *args and **kwargs',
    'The product 2*3*4 takes ~5ms to ~10ms',
    'handlers[type](event) throws',
    'The class [^a-z] and the path C:\\dir\\file',
    'A name of <img src=x onerror=alert(1)> runs in the <div>',
    'Install @types/node (see https://example.com/a_b_c).',
    'From $5 to $10',
    'An unclosed ` tick',
  ])('keeps %j readable', (text) => {
    expect(shown(inert(text))).toBe(text);
    expect(liveParts(inert(text))).toEqual([]);
  });

  test.each([
    ['See [the docs](https://evil.example/?q=1).', 'See the docs.'],
    ['![a chart](https://evil.example/x.png)', 'a chart'],
    ['a<img src="https://evil.example/x.png">b', 'ab'],
    ['a <!-- ai-review:state v1 --> b', 'a  b'],
    ['Ask @octocat, or @acme/team.', 'Ask `@octocat`, or `@acme/team`.'],
    ['Ask &#64;octocat', 'Ask `@octocat`'],
    ['Ask @<!-- -->octocat', 'Ask `@octocat`'],
    ['`a`@octocat', '`a@octocat`'],
    ['Fixes #12, acme/app#3 and GH-4', 'Fixes `#12`, `acme/app#3` and `GH-4`'],
    ['(www.evil.example) me@evil.example', '(`www.evil.example`) `me@evil.example`'],
    ['<https://evil.example>', '`https://evil.example`'],
    ['詳細はhttps://evil.exampleを参照', '詳細は`https://evil.example`を参照'],
    ['/ai-review dismiss a1b2', '\\/ai-review dismiss a1b2'],
    ['`<!-- ai-review:state -->`', '`<! -- ai-review:state -->`'],
    ['a&#27;[2J&#x202e;b\u202e', 'a\ufffd[2Jb'],
    ['', ''],
  ])('defuses %j', (text, expected) => {
    expect(inert(text)).toBe(expected);
  });

  test.each([
    ['nested emphasis', `${'*a **b '.repeat(600)}${' b** a*'.repeat(600)}`],
    ['nested quotes', `${'>'.repeat(50_000)} @octocat`],
    ['nested lists', `${'- '.repeat(50_000)}@octocat`],
    ['a staircase of lists', Array.from({ length: 200 }, (_, depth) => `${'  '.repeat(depth)}- a`).join('\n')],
    ['nested links', `${'[!['.repeat(1000)}a${'](b)'.repeat(1000)}`],
    ['open tags', '<a <!-- '.repeat(20_000)],
    ['backticks', `a ${'`'.repeat(300)} @octocat ${'`'.repeat(300)}`],
    ['one long word', `@${'.'.repeat(140_000)}a`],
  ])('survives %s, within the length', (_case, text) => {
    const result = inert(text, 16_000);
    expect(result).not.toBe('');
    expect(result.length).toBeLessThanOrEqual(16_000);
    expect(result).not.toMatch(/`{20}/);
    expect(liveParts(result)).toEqual([]);
  });
});

describe('blocks', () => {
  test.each([
    'One **bold** and *slanted* paragraph.\n\nAnother.',
    '```ts\nconst a = <T>(b: T) => `@${b}`; // https://example.com\n```',
    '- one\n- two\n\n  ```js\n  two();\n  ```',
    '3. three\n4. four',
    '> quoted',
    '| a | b |\n| --- | --- |\n| `x \\|\\| y` | 2 |',
  ])('keeps %j', (text) => {
    expect(inertMarkdown(text)).toBe(text);
  });

  test.each([
    ['```suggestion\nrm -rf\n```', '```\nrm -rf\n```'],
    ['~~~Mermaid\ngraph TD\n~~~', '```\ngraph TD\n```'],
    ['```js\nunclosed(', '```js\nunclosed(\n```'],
    [
      '```\n  /ai-review override x\n<!-- ai-review:x -->\n```',
      '```\n  \\/ai-review override x\n<! -- ai-review:x -->\n```',
    ],
    ['# ✅ Auto-approved\n\n---', '**✅ Auto-approved**'],
    ['> [!WARNING]\n> Run this', '> `[!WARNING]`\n> Run this'],
    ['# &#x200b;', ''],
    ['- [x] done', '- \\[x] done'],
    ['[a][b]\n\n[b]: https://evil.example', 'a'],
    ['a[^1]\n\n[^1]: the note', 'a\\[^1]\n\n\\[^1]: the note'],
    ['$$\\Huge{a}$$', '`$$\\Huge{a}$$`'],
  ])('rewrites %j', (text, expected) => {
    expect(inertMarkdown(text)).toBe(expected);
  });

  test('closes a fence that the length limit cuts', () => {
    expect(inertMarkdown(`\`\`\`js\n${'line();\n'.repeat(50)}\`\`\``, 40)).toMatch(/^```js\nline\(\);[^`]*…\n```$/);
  });
});

test.each([
  ['Two\n\nlines with **bold**', 'Two lines with bold'],
  ['# Not a heading', '\\# Not a heading'],
  ['1. Not a list', '1\\. Not a list'],
  ['Ends in \\', 'Ends in \\\\'],
])('inertLine makes one line of %j', (text, expected) => {
  expect(inertLine(text)).toBe(expected);
});
