import { grammarFor } from '../../languages/languages.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { isProse } from '../../languages/path-kind.js';

/** What opens and closes, in any language. */
const BRACKETS = [
  [/\(/g, /\)/g],
  [/\[/g, /\]/g],
  [/\{/g, /\}/g],
] as const;
/** Tags, and a shell's blocks. They count only in a file that closes them, since elsewhere they mean other things. */
const WORD_PAIRS = [
  [/<[a-z][\w:.-]*(?:\s[^<>]*)?(?<!\/)>/gi, /<\/[a-z][\w:.-]*\s*>/gi],
  [/(?:^|[;&|])[ \t]*if\b/gm, /(?:^|;)[ \t]*fi\b/gm],
  [/(?:^|;)[ \t]*do\b/gm, /(?:^|;)[ \t]*done\b/gm],
] as const;
const QUOTES = [/(?<!\\)"/g, /(?<!\\)`/g, /(?<![\\\p{L}<&])'|'(?!\p{L})/gu];

/** Whether an edit leaves a file well formed. Where no parser can read the file as it was, its text is compared. */
export async function staysWellFormed(path: string, before: string, after: string, parser: SyntaxParser) {
  for (const parses of await parsersFor(path, before, parser)) {
    if (await parses(before)) return parses(after);
  }
  return isProse(path) || keepsBalance(before, after);
}

type Parses = (text: string) => boolean | Promise<boolean>;

/** The strictest first: comments are fine only in a JSON file that has them already, such as a tsconfig.json. */
async function parsersFor(path: string, text: string, parser: SyntaxParser): Promise<Parses[]> {
  const grammar = grammarFor(path, text.split('\n', 1)[0]);
  if (grammar) return [async (code) => (await parser.withTree(grammar, code, (root) => !root.hasError)) ?? false];
  if (/\.ya?ml$/i.test(path)) return [succeeds((await import('js-yaml')).loadAll)];
  if (!/\.(?:jsonc?|ipynb)$/i.test(path)) return [];
  const { parse } = await import('jsonc-parser');
  const parsesLoosely = (json: string) => {
    const errors: Parameters<typeof parse>[1] = [];
    return succeeds(() => parse(json, errors, { allowTrailingComma: true }))(json) && errors.length === 0;
  };
  return [succeeds(JSON.parse), parsesLoosely];
}

function succeeds(parse: (text: string) => unknown): (text: string) => boolean {
  return (text) => {
    try {
      parse(text);
      return true;
    } catch {
      return false;
    }
  };
}

/** An edit may mend a pair or leave it as it was. */
function keepsBalance(before: string, after: string): boolean {
  const amount = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;
  const pairs = [...BRACKETS, ...WORD_PAIRS.filter(([, closing]) => amount(before, closing) > 0)];
  const pairsHold = pairs.every(([opening, closing]) => {
    const unclosed = (text: string) => amount(text, opening) - amount(text, closing);
    return unclosed(after) === unclosed(before) || unclosed(after) === 0;
  });
  return pairsHold && QUOTES.every((quote) => amount(after, quote) % 2 <= amount(before, quote) % 2);
}
