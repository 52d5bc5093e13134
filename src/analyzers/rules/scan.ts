import { firstLongLiteral, looksCommentedOut } from '../../languages/comments.js';
import { grammarFor, type Language, languageOf } from '../../languages/languages.js';
import { type Located, locate, textBefore } from '../../languages/matches.js';
import { isComment } from '../../languages/nodes.js';
import type { SyntaxParser } from '../../languages/parser.js';
import { OutOfTime, SourceFile } from '../../languages/source-file.js';
import { type Passage, type Reading, sourceOf } from './passages.js';
import type { CommentRule, Hit, ScanningRule, TreeRule } from './rule.js';

/** A hit, placed on an added line. */
export interface Occurrence extends Omit<Hit, 'lines'> {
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

/** The code of one passage. */
interface Code {
  text: string;
  language: Language;
  isAdded(line: number): boolean;
}

/** Whether the rule can judge such a file. Its first line tells the language of a script that has no extension. */
export function canRead(rule: ScanningRule, path: string, firstLine?: string): boolean {
  if (rule.appliesTo?.(path) === false) return false;
  if ('find' in rule) return true;
  const grammar = grammarFor(path, firstLine);
  return grammar !== undefined && ('marker' in rule || languageOf(grammar) in rule.candidates);
}

/** A hunk may lack the quotes of the docstring that an example stands in. */
function isSurelyNotCode(before: string, language: Language): boolean {
  return looksCommentedOut(before, language) || (language === 'python' && /^\s*>>> /.test(before));
}

function questionsOf(rule: TreeRule, { text, language, isAdded }: Code): Question[] {
  const pattern = rule.candidates[language];
  if (!pattern || rule.requires?.test(text) === false) return [];
  const isInReach = ({ line }: Located) => {
    for (let distance = 0; distance <= rule.reach; distance++) {
      if (isAdded(line + distance) || isAdded(line - distance)) return true;
    }
    return false;
  };
  return [...locate(text, pattern instanceof RegExp ? pattern : pattern(text))]
    .filter((match) => isInReach(match) && !isSurelyNotCode(textBefore(text, match), language))
    .map((match) => (file) => {
      const hit = rule.check(file.leafAt(match.index), file, match);
      return hit && { rule, hit };
    });
}

/** Most comments can be told from code without a tree. */
function commentHits(rules: readonly CommentRule[], { text, language, isAdded }: Code) {
  const certain: RuleHit[] = [];
  const questions: Question[] = [];
  let doubtfulFrom: number | undefined;
  for (const rule of rules) {
    for (const match of locate(text, rule.marker)) {
      const hit = isAdded(match.line) ? rule.judge(text, match) : undefined;
      if (!hit) continue;
      doubtfulFrom ??= firstLongLiteral(text, language);
      if (match.line < doubtfulFrom && looksCommentedOut(textBefore(text, match), language))
        certain.push({ rule, hit });
      else questions.push((file) => (isComment(file.leafAt(match.index)) ? { rule, hit } : undefined));
    }
  }
  return { certain, questions };
}

function firstLineOf({ passages: [first] }: Reading): string | undefined {
  return first?.offset === 0 ? first.text.split('\n', 1)[0] : undefined;
}

/** Undefined when the text could not be parsed and judged in time. */
async function codeHits(reading: Reading, passage: Passage, rules: readonly ScanningRule[], parser: SyntaxParser) {
  const grammar = grammarFor(reading.path, firstLineOf(reading));
  if (!grammar) return [];
  const code: Code = {
    text: sourceOf(passage, reading.path),
    language: languageOf(grammar),
    isAdded: (line) => reading.added.has(line + passage.offset),
  };
  const comments = commentHits(
    rules.filter((rule) => 'marker' in rule),
    code,
  );
  const questions = [
    ...rules.flatMap((rule) => ('check' in rule ? questionsOf(rule, code) : [])),
    ...comments.questions,
  ];
  if (questions.length === 0) return comments.certain;

  return parser.withTree(grammar, code.text, (root) => {
    const file = new SourceFile(code.language, code.text, root);
    try {
      return [...questions.flatMap((ask) => ask(file) ?? []), ...comments.certain];
    } catch (error) {
      if (error instanceof OutOfTime) return undefined;
      throw error;
    }
  });
}

/** What the rules find on a file's added lines: at most one occurrence of a rule on a line. */
export async function scanFile(
  reading: Reading,
  rules: readonly ScanningRule[],
  parser: SyntaxParser,
): Promise<{ occurrences: Occurrence[]; isComplete: boolean }> {
  const { path, added } = reading;
  const applicable = rules.filter((rule) => rule.appliesTo?.(path) ?? true);
  const textRules = applicable.filter((rule) => 'find' in rule);
  const found = new Map<string, Occurrence>();
  let isComplete = true;

  for (const passage of reading.passages) {
    const fromText = textRules.flatMap((rule) => rule.find(passage.text, path).map((hit) => ({ rule, hit })));
    const fromCode = await codeHits(reading, passage, applicable, parser);
    if (!fromCode) isComplete = false;
    for (const { rule, hit } of [...fromText, ...(fromCode ?? [])]) {
      const line = hit.lines.map((each) => each + passage.offset).find((each) => added.has(each));
      const key = `${rule.id}:${line}`;
      const earlier = found.get(key);
      if (line === undefined || (earlier && !earlier.doubt)) continue;
      found.set(key, { rule, path, line, code: hit.code, doubt: hit.doubt, isExposed: hit.isExposed });
    }
  }
  return { occurrences: [...found.values()].sort((a, b) => a.line - b.line), isComplete };
}
