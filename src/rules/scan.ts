import { grammarFor, type Language, languageOf } from '../syntax/languages.js';
import type { SyntaxParser } from '../syntax/parser.js';
import { SourceFile } from '../syntax/source-file.js';
import { type Located, locate, textBefore } from './matches.js';
import { type Passage, type Reading, sourceOf } from './passages.js';
import type { Hit, ScanningRule, TreeRule } from './rule.js';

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

/** Whether a line starts as comments do, and stays one as far as `before` reaches. */
function looksCommentedOut(before: string, language: Language): boolean {
  if (language === 'python') return /^\s*#[^{"']*$/.test(before);
  return /^\s*(\/\/|\/\*|\* )/.test(before) && !/\*\/|\$\{/.test(before);
}

function candidatesIn(text: string, language: Language, rule: TreeRule, isAdded: (line: number) => boolean): Located[] {
  const pattern = rule.candidates[language];
  if (!pattern) return [];
  const isInReach = ({ line }: Located) => {
    for (let distance = 0; distance <= rule.reach; distance++) {
      if (isAdded(line + distance) || isAdded(line - distance)) return true;
    }
    return false;
  };
  const matches = [...locate(text, pattern)]
    .filter(isInReach)
    .filter((match) => rule.readsComments || !looksCommentedOut(textBefore(text, match), language));
  return matches.length > 0 && (rule.requires?.test(text) ?? true) ? matches : [];
}

/** Undefined when the text could not be parsed in time. */
async function treeHits(reading: Reading, passage: Passage, rules: readonly TreeRule[], parser: SyntaxParser) {
  const grammar = grammarFor(reading.path);
  if (!grammar) return [];
  const language = languageOf(grammar);
  const text = sourceOf(passage, reading.path);
  const isAdded = (line: number) => reading.added.has(line + passage.offset);
  const candidates = rules.flatMap((rule) =>
    candidatesIn(text, language, rule, isAdded).map((match) => ({ rule, match })),
  );
  if (candidates.length === 0) return [];

  return parser.withTree(grammar, text, (root) => {
    const file = new SourceFile(language, text, root);
    return candidates.flatMap(({ rule, match }): RuleHit[] => {
      const hit = rule.check(file.leafAt(match.index), file, match);
      return hit ? [{ rule, hit }] : [];
    });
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
  const treeRules = applicable.filter((rule) => 'check' in rule);
  const found = new Map<string, Occurrence>();
  let isComplete = true;

  for (const passage of reading.passages) {
    const fromText = textRules.flatMap((rule) => rule.find(passage.text, path).map((hit) => ({ rule, hit })));
    const fromTree = await treeHits(reading, passage, treeRules, parser);
    if (!fromTree) isComplete = false;
    for (const { rule, hit } of [...fromText, ...(fromTree ?? [])]) {
      const line = hit.lines.map((each) => each + passage.offset).find((each) => added.has(each));
      const key = `${rule.id}:${line}`;
      const earlier = found.get(key);
      if (line === undefined || (earlier && !earlier.doubt)) continue;
      found.set(key, { rule, path, line, code: hit.code, doubt: hit.doubt });
    }
  }
  return { occurrences: [...found.values()].sort((a, b) => a.line - b.line), isComplete };
}
