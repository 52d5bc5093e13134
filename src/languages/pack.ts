// A language pack: all that the reviewer knows about one language. languages.ts lists the packs.
import type { Node } from 'web-tree-sitter';
import type { Located } from './matches.js';
import type { ModuleSystem } from './modules/system.js';
import type { SourceFile } from './source-file.js';
import type { Call, Syntax } from './syntax.js';

/** Code that was taken out of a file. */
export interface Script {
  text: string;
  /** For each of its lines, the file's line, counted from 1. Absent where they are the same. */
  lines?: number[];
  /** Where the script asks for another grammar than its file's. */
  grammar?: Grammar;
}

export interface Grammar {
  name: string;
  /** The compiled grammar, as a path within its package. The bundler looks for it in each pack.ts. */
  wasm: string;
  /** A text of the same length to try where the grammar finds an error. */
  mend?(text: string): string;
}

export interface FileType {
  /** As people name it. */
  title: string;
  grammar: Grammar;
  /** Matches the end of the path. */
  path: RegExp;
  /** The programs that a first line with `#!` may name. */
  interpreter?: RegExp;
  /** A first line that shows the language under any name. */
  opening?: RegExp;
  /** The ids of its pack's dangers that cannot occur in such a file. */
  lacks?: string[];
  /** For a file that holds code among other things. The text may be only a hunk. */
  extract?(text: string): Script;
}

/** A place that a danger's pattern matched. */
export interface Site {
  file: SourceFile;
  match: Located;
  /** The leaf at which the match starts. */
  leaf: Node;
  /** The call that the leaf names. */
  call?: Call;
  /** That call's dotted name, through imports and aliases. Empty without a call. */
  callee: string;
}

/** How the problem of one rule looks in one language. */
export interface Danger {
  /** The cheap scan. A file is parsed only when this global pattern matches near an added line. */
  candidates: RegExp | ((text: string) => RegExp);
  /** Candidates count only in a file that also matches this. */
  requires?: RegExp;
  /** A safe form, which is never reported. */
  isSafe?(site: Site): boolean;
  /** The match's line with the one obvious remedy applied, or an empty string to delete it. */
  fix?(site: Site): string | undefined;

  // The rest is for the rules that follow values.
  /** The dotted names of the calls whose first argument is dangerous. */
  calls?: RegExp;
  /** The dangerous expressions at any other site. */
  inputs?(site: Site): (Node | undefined)[];
  /** The functions that make a value safe, beyond those that the rule knows. */
  cleaners?: RegExp;
  /** Usually meant and fed by the program itself, so less severe unless outside input reaches it. */
  isDeliberate?(site: Site): boolean;
  /** So usual that only a user's input makes it a finding. */
  isRoutine?(site: Site): boolean;
  /** Programs mostly paste in text of their own here, so it blocks only where the value can come from outside. */
  needsOutsideValue?: boolean;
  /** Stricter still: it blocks only where the file shows a request or a caller that chooses the value. */
  needsVisibleSource?: boolean;
}

/** By rule id. A rule does not read a language that leaves it out. */
export type Dangers = Record<string, Danger>;

/** By rule id, then by outcome, then by path: the code of files that a change adds. Each is a test and a piece of the manual. */
export type Examples = Record<string, Partial<Record<'fires' | 'lowered' | 'silent', Record<string, string[]>>>>;

/** What a language's paths say, beyond the names that all languages share in path-kind.ts. */
export interface PathConventions {
  test?: RegExp;
  /** Code that runs only while the project is built. */
  build?: RegExp;
  /** Code that a developer starts, such as a migration. */
  chore?: RegExp;
  /** The file that makes its folder the root of a package. */
  manifest?: RegExp;
}

export interface Language {
  name: string;
  files: FileType[];
  paths?: PathConventions;
  syntax: Syntax;
  /** What starts a comment that ends with its line. With `//` come block comments as in C. */
  lineComment: string;
  /** A global pattern for what opens and closes a literal that can span lines. */
  longQuote: RegExp;
  /** Whether a carriage return ends a line by itself. */
  endsLineAtReturn?: boolean;
  /** Whether a line's indentation changes what it does. */
  readsIndentation?: boolean;
  /** Whether its strings often hold whole pages of markup or help. */
  holdsPages?: boolean;
  /** Makes a hunk parse more like the file that it was cut from. Every line keeps its number. */
  mendFragment?(text: string): string;
  /** Lets the breakage rules follow its imports and calls between files. Loaded only in the modes that do. */
  modules?(): Promise<{ modules: ModuleSystem }>;
  /** Spells out what the grammar cannot read, in code that means the same. Every line keeps its number. */
  rewrite?(text: string): string;
  /** Whether a node is test code, where tests stand in the files that they test. */
  isInTest?(node: Node): boolean;
  dangers: Dangers;
  examples: Examples;
}
