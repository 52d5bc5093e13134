import type { LocalChange } from '../../change/local.js';
import type { Side } from '../../core/change.js';

export interface ExpectedLines {
  path: string;
  side: Side;
  line: number;
  endLine: number;
}

/** The lines of one known bug. A finding on any of them catches it. */
export type Bug = ExpectedLines[];

/** A change whose right answer is known. One without bugs is a good change. */
export interface EvalCase {
  name: string;
  bugs: Bug[];
  /** The caller closes the change. */
  open(): Promise<LocalChange>;
}

export interface CaseSet {
  cases: EvalCase[];
  /** Where they come from, for the heading of the results. */
  source: string;
  /** Removes temporary files. */
  close(): Promise<void>;
}
