import { blocks } from '../../core/finding.js';
import { callNamedBy } from '../../languages/calls.js';
import { longQuoteLines, looksCommentedOut } from '../../languages/comments.js';
import { fileTypeOf } from '../../languages/languages.js';
import { type Located, locate, textBefore } from '../../languages/matches.js';
import { isComment } from '../../languages/nodes.js';
import type { Site } from '../../languages/pack.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { type Code, firstLineOf, type Passage, scriptOf } from '../../languages/script.js';
import { OutOfTime, SourceFile } from '../../languages/source-file.js';
import type { FileText, LineSet } from './passages.js';
import type { CommentRule, Hit, ScanningRule, TreeRule } from './rule.js';

/** A hit, placed on a line of the diff. Its lines are those of the file. */
export interface PlacedHit extends Hit {
  rule: ScanningRule;
  path: string;
  line: number;
}

interface RuleHit {
  rule: ScanningRule;
  hit: Hit;
}

/** A place that only the syntax tree can decide. */
type Question = (file: SourceFile) => RuleHit | undefined;

type LineTest = (line: number) => boolean;

/** Whether the rule can judge such a file. Its first line tells the language of a script that has no extension. */
export function canRead(rule: ScanningRule, path: string, firstLine?: string): boolean {
  if (rule.appliesTo?.(path) === false) return false;
  if ('find' in rule) return true;
  const language = fileTypeOf(path, firstLine)?.language;
  return language !== undefined && ('marker' in rule || rule.dangerIn(language) !== undefined);
}

function siteAt(match: Located, file: SourceFile): Site {
  const leaf = file.leafAt(match.index);
  const call = callNamedBy(leaf);
  return {
    file,
    match,
    leaf,
    call,
    // Following a name through the file is too dear to do for every site.
    get callee() {
      return call ? file.qualifiedName(call) : '';
    },
  };
}

function questionsOf(rule: TreeRule, { text, language }: Code, isInDiff: LineTest): Question[] {
  const danger = rule.dangerIn(language);
  if (!danger || danger.requires?.test(text) === false) return [];
  const isInReach = ({ line }: Located) => {
    for (let distance = 0; distance <= rule.reach; distance++) {
      if (isInDiff(line + distance) || isInDiff(line - distance)) return true;
    }
    return false;
  };
  const { candidates } = danger;
  return [...locate(text, typeof candidates === 'function' ? candidates(text) : candidates)]
    .filter((match) => isInReach(match) && !looksCommentedOut(text, match, language))
    .map((match) => (file) => {
      const site = siteAt(match, file);
      const hit = danger.isSafe?.(site) ? undefined : rule.check(site, danger);
      const isInTest = hit && language.isInTest?.(site.leaf);
      if (!hit || (isInTest && !rule.relaxedInTests)) return undefined;
      return { rule, hit: { ...hit, isInTest, fix: danger.fix?.(site) } };
    });
}

/** Most comments can be told from code without a tree: those above the first literal of several lines. */
function commentHits(rules: readonly CommentRule[], { text, language }: Code, isAdded: LineTest) {
  const hits: RuleHit[] = [];
  const questions: Question[] = [];
  let doubtfulFrom: number | undefined;
  for (const rule of rules) {
    for (const match of locate(text, rule.marker)) {
      const hit = isAdded(match.line) ? rule.judge(text, match) : undefined;
      if (!hit) continue;
      doubtfulFrom ??= text.includes('\\\n') ? 0 : (longQuoteLines(text, language)[0] ?? Infinity);
      const fillsLine = textBefore(text, match).trimStart().startsWith(language.lineComment);
      if (match.line < doubtfulFrom && (fillsLine || looksCommentedOut(text, match, language)))
        hits.push({ rule, hit });
      else questions.push((file) => (isComment(file.leafAt(match.index)) ? { rule, hit } : undefined));
    }
  }
  return { hits, questions };
}

/** When time runs out, the hits so far still count. */
async function codeHits(
  code: Code,
  rules: readonly ScanningRule[],
  isAdded: LineTest,
  isContext: LineTest,
  parser: SyntaxParser,
) {
  const commentRules = rules.filter((rule) => 'marker' in rule);
  const { hits, questions: aboutComments } = commentHits(commentRules, code, isAdded);
  const isInDiff: LineTest = (line) => isAdded(line) || isContext(line);
  const aboutCode = rules.flatMap((rule) =>
    'check' in rule ? questionsOf(rule, code, blocks(rule.severity) ? isInDiff : isAdded) : [],
  );
  const questions = [...aboutCode, ...aboutComments];
  if (questions.length === 0) return { hits, isComplete: true };

  const isComplete = await parser.withTree(code.grammar, code.text, (root) => {
    const file = new SourceFile(code.text, root, code.isWholeFile);
    try {
      for (const ask of questions) {
        const found = ask(file);
        if (found) hits.push(found);
      }
      return true;
    } catch (error) {
      if (error instanceof OutOfTime) return false;
      throw error;
    }
  });
  return { hits, isComplete: isComplete === true };
}

/** A script that was cut out of a page or a notebook may have other lines than its file. */
function withFixesThatFit(hits: readonly RuleHit[], code: Code, passage: Passage): readonly RuleHit[] {
  if (code.text === passage.text) return hits;
  const [inCode, inFile] = [code.text.split('\n'), passage.text.split('\n')];
  const isAsWritten = (line: number) => inCode[line - 1] === inFile[code.lineInFile(line) - passage.offset - 1];
  return hits.map(({ rule, hit }) => ({ rule, hit: hit.lines.every(isAsWritten) ? hit : { ...hit, fix: undefined } }));
}

/** What the rules find on a file's added lines, and `nearby` in unchanged code that the change may have affected. */
export async function scanFile(
  { path, added, context, passages }: FileText,
  rules: readonly ScanningRule[],
  parser: SyntaxParser,
): Promise<{ occurrences: PlacedHit[]; nearby: PlacedHit[]; isComplete: boolean }> {
  const applicable = rules.filter((rule) => rule.appliesTo?.(path) ?? true);
  const occurrences: PlacedHit[] = [];
  const nearby: PlacedHit[] = [];
  const place = ({ rule, hit }: RuleHit, lineInFile: (line: number) => number) => {
    const lines = hit.lines.map(lineInFile);
    const own = lines.find((each) => added.has(each));
    const line =
      own ?? lines.find((each) => context.has(each)) ?? hit.origins?.map(lineInFile).find((each) => added.has(each));
    if (line !== undefined) (own === undefined ? nearby : occurrences).push({ ...hit, rule, path, line, lines });
  };
  let isComplete = true;

  for (const passage of passages) {
    for (const rule of applicable.filter((each) => 'find' in each)) {
      for (const hit of rule.find(passage.text, path)) place({ rule, hit }, (line) => line + passage.offset);
    }
    const code = scriptOf(path, passage, firstLineOf(passages));
    if (!code) continue;
    const judged = await codeHits(code, applicable, among(added, code), among(context, code), parser);
    for (const each of withFixesThatFit(judged.hits, code, passage)) place(each, code.lineInFile);
    isComplete &&= judged.isComplete;
  }
  return { occurrences, nearby, isComplete };
}

function among(lines: LineSet, code: Code): LineTest {
  return (line) => lines.has(code.lineInFile(line));
}
