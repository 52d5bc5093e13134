import type { Node } from 'web-tree-sitter';
import { type Located, locate, textBefore } from '../../languages/matches.js';
import { ancestorsOf, descendantsOf, isBlock, isComment, lineOf, statementOf } from '../../languages/nodes.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { type Passage, scriptOf } from '../../languages/script.js';

export const KEYWORD = 'ai-review-ignore';

/** An ignore comment. Lines are those of the file after the change. */
export interface IgnoreComment {
  rules: string[];
  reason: string;
  line: number;
  /** The lines that it covers. */
  firstLine: number;
  endLine: number;
}

const IGNORE_COMMENT = /\bai-review-ignore[ \t]+[\w./@, -]{1,200}:.*/g;
const COMMENT_END = /\*\/.*|-->.*|[#%]\}.*/;
const COMMENT_START = /(^|\s)(#|\/\/|\/\*|--|;|%|<!--|\{#)|^\s*(\*|REM\b)/;
const ONLY_COMMENT_START = /^[\s#/*;%<!{-]*$/;
const COMMENT_LINE = /^\s*(#|\/\/|\/\*|\*|--|;|<!--)/;
/** How far below itself a comment can reach, through further comments and a statement of several lines. */
const MAX_LINES = 40;

/** Without a grammar, a comment is what follows a usual comment sign outside quotes. */
function isInPlainComment(before: string, path: string): boolean {
  if (/\.(mdx?|markdown|html?)$/i.test(path)) return /<!--\s*$/.test(before) && !before.includes('`');
  const unquoted = before.replace(/"[^"]*"|'[^']*'/g, '');
  const start = unquoted.search(COMMENT_START);
  return start >= 0 && !/["']/.test(unquoted.slice(0, start));
}

/** The last line of the statement or element that starts on this line, short of any block or function inside it. */
function statementEnd(root: Node, line: number, text: string): number {
  let outermost = root.descendantForPosition({ row: line - 1, column: Math.max(0, text.search(/\S/)) }) ?? root;
  for (const ancestor of ancestorsOf(outermost)) {
    if (lineOf(ancestor) !== line || isBlock(ancestor)) break;
    outermost = ancestor;
  }
  if (lineOf(outermost) !== line || outermost.isError || isBlock(outermost)) return line;
  const [body] = descendantsOf(outermost, 'block');
  return (body ? (body.previousSibling ?? body) : outermost).endPosition.row + 1;
}

/** Without a grammar: the last line of the YAML block scalar or the continued line that starts here. */
function blockEnd(lines: readonly string[], line: number): number {
  const keyColumn = /^([\s-]*)[^#]*:\s+[|>][-+\d]{0,2}\s*(?:#.*)?$/.exec(lines[line - 1] ?? '')?.[1]?.length;
  const continues = (end: number) => {
    const [text = '', next = ''] = [lines[end - 1], lines[end]];
    if (keyColumn !== undefined) return next.trim() === '' || next.search(/\S/) > keyColumn;
    // A Dockerfile allows comments between the continued lines.
    return /\\\s*$/.test(text) || (end > line && /^\s*#/.test(text));
  };
  let end = line;
  while (end < lines.length && continues(end)) end++;
  return end;
}

/** The first line of the simple statement that ends on this line. */
function statementStart(root: Node, line: number, text: string): number {
  const start = { row: line - 1, column: Math.max(0, text.search(/\S/)) };
  const statement = statementOf(root.descendantForPosition(start, { ...start, column: start.column + 1 }) ?? root);
  const isSimple = !statement.isError && !isBlock(statement) && descendantsOf(statement, 'block').length === 0;
  return isSimple && statement.endPosition.row + 1 === line ? Math.max(lineOf(statement), line - MAX_LINES) : line;
}

function readComment(match: Located, lines: string[], before: string, root: Node | undefined): IgnoreComment[] {
  const colon = match.text.indexOf(':');
  const rules = match.text
    .slice(KEYWORD.length, colon)
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const reason = match.text
    .slice(colon + 1)
    .replace(COMMENT_END, '')
    .trim();
  if (rules.length === 0 || !/[\p{L}\p{N}]/u.test(reason)) return [];

  // A comment after code is about that code. One on a line of its own is about the next line of code.
  let target = match.line;
  const limit = match.line + MAX_LINES;
  if (ONLY_COMMENT_START.test(before) || COMMENT_LINE.test(before)) {
    do target++;
    while (target < limit && COMMENT_LINE.test(lines[target - 1] ?? ''));
  }
  const endLine = root ? Math.min(statementEnd(root, target, lines[target - 1] ?? ''), limit) : blockEnd(lines, target);
  const firstLine = root && target === match.line ? statementStart(root, target, lines[target - 1] ?? '') : match.line;
  return [{ rules, reason, line: match.line, firstLine, endLine }];
}

/** The ignore comments that name a rule and give a reason. The same words in a string are not one. */
export async function findIgnoreComments(
  passage: Passage,
  path: string,
  parser: SyntaxParser,
): Promise<IgnoreComment[]> {
  if (!passage.text.includes(KEYWORD)) return [];
  const script = scriptOf(path, passage);
  const read = (text: string, lineInFile: (line: number) => number, root?: Node) => {
    const lines = text.split('\n');
    const comments = [...locate(text, IGNORE_COMMENT)].flatMap((match) => {
      const before = textBefore(text, match);
      const leaf = root?.descendantForIndex(match.index, match.index + 1);
      const isReal = leaf ? isComment(leaf) : isInPlainComment(before, path);
      return isReal ? readComment(match, lines, before, root) : [];
    });
    return comments.map((each) => ({
      ...each,
      line: lineInFile(each.line),
      firstLine: lineInFile(each.firstLine),
      endLine: lineInFile(each.endLine),
    }));
  };
  // A component's markup may hold a comment too.
  if (!script?.text.includes(KEYWORD)) return read(passage.text, (line) => line + passage.offset);
  const { grammar, text, lineInFile } = script;
  return (await parser.withTree(grammar, text, (root) => read(text, lineInFile, root))) ?? [];
}
