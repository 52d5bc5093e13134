import { unique } from '../../core/collections.js';
import type { Finding, Severity } from '../../core/finding.js';
import { FILE_TYPES, LANGUAGES } from '../../languages/languages.js';
import type { Located } from '../../languages/matches.js';
import type { Danger, Language, Site } from '../../languages/pack.js';

/** A change that adds `code` as the file `path`. */
export interface Example {
  path: string;
  code: string;
  /** What the file held before, when the change edits it. */
  before?: string;
  /** Files that the change leaves alone, by path. */
  others?: Record<string, string>;
}

/** What `ai-review rules` and the rules page say about a rule. The prose is Markdown and never quotes reviewed code. */
export interface RuleDoc {
  id: string;
  severity: Severity;
  title: string;
  rationale: string;
  advice: string;
  /** Where it applies, as people name them: "Python", "any text file". */
  languages: readonly string[];
  examples: {
    /** Reported at the rule's severity. */
    fires: readonly Example[];
    /** Reported at a lower severity. */
    lowered?: readonly Example[];
    /** Near misses, which are not reported. */
    silent: readonly Example[];
  };
}

/** One occurrence of a problem. */
export interface Hit {
  /** The lines that make the problem, best anchor first. It is reported on the first one that the change adds. */
  lines: number[];
  /** The lines that its values come from. */
  origins?: number[];
  /** The code at fault, by which a move is recognised. */
  code: string;
  /** A sentence on why this occurrence is one step less severe than its rule. */
  doubt?: string;
  /** A request or a user visibly supplies the value. */
  isExposed?: boolean;
  /** It stands in a test within a file of live code. */
  isInTest?: boolean;
  /** A replacement for the line, or an empty string to delete it. */
  fix?: string;
}

interface FileRule extends RuleDoc {
  appliesTo?(path: string): boolean;
  /** In tests, examples and build files the rule only informs, and in chore scripts it does not block. */
  relaxedInTests?: boolean;
}

export interface TextRule extends FileRule {
  /** Lines are counted from 1 within the text. */
  find(text: string, path: string): Hit[];
}

export interface TreeRule extends FileRule {
  /** What to look for in a language. Undefined where the rule does not read it. */
  dangerIn(language: Language): Danger | undefined;
  /** How many lines may lie between a candidate and an added line that is part of the same problem. */
  reach: number;
  /** Judges a place that the danger's pattern matched. */
  check(site: Site, danger: Danger): Hit | undefined;
}

export interface CommentRule extends FileRule {
  /** A global pattern. Only a match in a comment is judged. */
  marker: RegExp;
  judge(text: string, match: Located): Hit | undefined;
}

export type ScanningRule = TextRule | TreeRule | CommentRule;

/** The names of the languages that pass the test, or of all. A file that only holds scripts is not one. */
export function languageTitles(test: (type: (typeof FILE_TYPES)[number]) => unknown = () => true): string[] {
  return unique(FILE_TYPES.filter((type) => !type.extract && test(type)).map((type) => type.title));
}

/** The parts of a rule that each language pack supplies under the rule's id. */
export function fromPacks(id: string): Pick<TreeRule, 'id' | 'languages' | 'examples' | 'dangerIn'> {
  const dangerIn = (language: Language) => language.dangers[id];
  const those = (outcome: keyof RuleDoc['examples']) =>
    LANGUAGES.flatMap(({ examples }) => Object.entries(examples[id]?.[outcome] ?? {})).flatMap(([path, codes]) =>
      examplesIn(path, ...codes),
    );
  const examples = { fires: those('fires'), lowered: those('lowered'), silent: those('silent') };
  const languages = languageTitles(({ language, lacks }) => dangerIn(language) && !lacks?.includes(id));
  return { id, languages, examples, dangerIn };
}

/** Shorthand for examples that each add one file. */
export function examplesIn(path: string, ...codes: string[]): Example[] {
  return codes.map((code) => ({ path, code }));
}

/** A rule's finding at its default severity. `detail` is a sentence about this occurrence. */
export function findingOf(rule: RuleDoc, path: string, line: number, detail?: string): Finding {
  const { id, severity, title, rationale, advice } = rule;
  const body = [rationale, detail, advice].filter(Boolean).join(' ');
  return { rule: id, source: 'rule', severity, path, line, endLine: line, side: 'RIGHT', title, body };
}
