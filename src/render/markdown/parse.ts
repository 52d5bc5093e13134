import type { Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';

const CONTAINERS = ['blockQuote', 'list'];
const LEAF_BLOCKS = ['codeFenced', 'definition', 'headingAtx', 'thematicBreak'];

const MAX_DELIMITERS = 300;
const EMPHASIS_DELIMITER = /\*|(?<![a-z\d])_|_(?![a-z\d])/gi;
const NESTED_TOO_DEEP = /^(?:[ \t]*(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){7}/m;

export function parseBlocks(source: string): Root {
  return parse(source, NESTED_TOO_DEEP.test(source) ? CONTAINERS : []);
}

export function parseLine(source: string): Root {
  return parse(source, [...CONTAINERS, ...LEAF_BLOCKS]);
}

/** Nesting costs the parser quadratic time and the stack its depth, so syntax used in excess is read as plain text. */
function parse(source: string, unwanted: string[]): Root {
  const isExcessive = (delimiter: RegExp) => (source.match(delimiter)?.length ?? 0) > MAX_DELIMITERS;
  const disabled = [
    // Without HTML blocks, the Markdown that follows a tag is still parsed.
    'htmlFlow',
    ...unwanted,
    ...(isExcessive(EMPHASIS_DELIMITER) ? ['attention'] : []),
    ...(isExcessive(/[[\]]/g) ? ['labelStartImage', 'labelStartLink', 'labelEnd'] : []),
    ...(isExcessive(/</g) ? ['htmlText'] : []),
  ];
  return fromMarkdown(source, {
    extensions: [gfmTable(), { disable: { null: disabled } }],
    mdastExtensions: [gfmTableFromMarkdown()],
  });
}
