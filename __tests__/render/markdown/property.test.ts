import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { codeSpan } from '../../../src/core/plain-text.js';
import { inertLine, inertMarkdown } from '../../../src/render/markdown/inert.js';
import { liveParts, render, shown } from './render.js';

const SETTINGS = { seed: 20_260_101, numRuns: 600 };

const fragment = fc.constantFrom(
  ...'`*_~\\[]()<>!#@$&|:-=+/."^ a1é語\n\t\r',
  ...['\n\n', '  ', '    ', '``', '```', '~~~', '**', '__', '\n> ', '\n- ', '\n1. ', '999999999. ', '\n# ', '\n---\n'],
  ...['\n| a | b |\n|-|-|\n', '\n-|-\n', '[ ] ', '[a]', '[a]: ', '[^1]', '[^1]: ', '[!NOTE]', '](', '![', '[a](b)'],
  ...['<b>', '</b>', '<img src=//e.co>', '<!--', '-->', '<!-- -->', '<?', '<pre>', 'ai-review', '/ai-review '],
  ...['http', '://', 'https://e.co', 'www', 'www.e.co', 'e.co', '@user', 'mailto:', '#1', 'GH-1', '$$'],
  ...['&#64;', '&#96;', '&#10;', '&#32;', '&#9;', '&lt;', '&amp;', '&num;', '&#x200b;', '&nbsp;', '#64;'],
  ...[
    '\n```suggestion\n',
    'suggestion',
    'mermaid',
    '::',
    'error::',
    '##[',
    '\x1b',
    '\x1b[1m',
    '\u202e',
    '\u200d',
    '\u2028',
  ],
);
const hostile = fc.array(fragment, { maxLength: 30, size: 'max' }).map((parts) => parts.join(''));
const limit = fc.oneof(fc.constant(1000), fc.integer({ min: 1, max: 60 }));

test('blocks are inert, fit their limit, and leave the Markdown around them alone', () => {
  const property = fc.property(hostile, limit, (text, maxLength) => {
    const inert = inertMarkdown(text, maxLength);
    const comment = `**before** [a]\n\n${inert}\n\n**after**`;
    expect(inert.length).toBeLessThanOrEqual(maxLength);
    expect(liveParts(comment)).toEqual([]);
    expect(render(comment)).toMatch(/^<p><strong>before<\/strong> \[a\]<\/p>\n.*<p><strong>after<\/strong><\/p>$/s);
  });
  fc.assert(property, SETTINGS);
});

test('a line is inert and stays inside its list item', () => {
  const property = fc.property(hostile, limit, (text, maxLength) => {
    const inert = inertLine(text, maxLength);
    const list = `- ${inert} in \`file\`\n- **Title: ${inert} end**`;
    expect(inert.length).toBeLessThanOrEqual(maxLength);
    expect(liveParts(`- ${inert}`)).toEqual([]);
    expect(render(list).replace(/<code>[^<]*<\/code>/g, 'CODE')).toMatch(
      /^<ul>\n<li>[^<\n]*in CODE<\/li>\n<li><strong>Title: [^<\n]* end<\/strong><\/li>\n<\/ul>$/,
    );
  });
  fc.assert(property, SETTINGS);
});

test('a code span is one span, whatever it holds', () => {
  const property = fc.property(hostile, (text) => {
    expect(liveParts(codeSpan(text))).toEqual([]);
    expect(render(codeSpan(text))).toMatch(/^<p><code>[^<]*<\/code><\/p>$/);
  });
  fc.assert(property, SETTINGS);
});

test('code in a block is shown as it was written', () => {
  const code = fc.stringMatching(/^[a-z][ -9;-~\n]{0,60}[a-z]$/).filter((text) => !/~~~|##\[/.test(text));
  fc.assert(
    fc.property(code, (text) => shown(inertMarkdown(`~~~\n${text}\n~~~`)) === text),
    { ...SETTINGS, numRuns: 300 },
  );
});

test('a plain line, which skips the parser, is shown as the parser would show it', () => {
  const piece = fc.constantFrom(...'a1 `_#@|:-=+!>()~$.', '``', 'a_b', '`a b`', 'https://e.co', '  ');
  const line = fc.array(piece, { maxLength: 12 }).map((parts) => `A${parts.join('')}`);
  fc.assert(
    fc.property(line, (text) => {
      expect(render(inertMarkdown(text))).toBe(render(inertMarkdown(`${text}\n`)));
    }),
    SETTINGS,
  );
});
