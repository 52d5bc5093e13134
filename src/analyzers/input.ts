import type { LoadedConfig } from '../config/load.js';
import type { Change, ChangedFile } from '../core/change.js';
import type { SyntaxParser } from '../languages/parser.js';

/** What the analyzers that need no model are given. */
export interface AnalyzerInput {
  change: Change;
  /** The change's files that are not skipped. */
  reviewed: readonly ChangedFile[];
  settings: LoadedConfig;
  parser: SyntaxParser;
  /** Whether the config turns a check off for a file. */
  isOff(check: string, path: string): boolean;
}
