import type { Finding } from './finding.js';

export const MODES = ['diff', 'context', 'deep'] as const;
export type Mode = (typeof MODES)[number];

export interface ModeUsed {
  asked: Mode;
  used: Mode;
  /** Why `used` differs from `asked`, or null. */
  reason: string | null;
}

/** Code from the head commit that is shown to the model beside the diff. Not yet redacted. */
export interface Excerpt {
  path: string;
  /** Why it was chosen, such as "calls parseDate". */
  why: string;
  startLine: number;
  text: string;
}

/** A read-only tool of deep mode. */
export interface Tool {
  name: string;
  description: string;
  /** JSON Schema of the arguments: every key required, an optional one nullable. */
  parameters: Record<string, unknown>;
  /** Never rejects for a bad argument. The text is not yet capped, redacted or fenced. */
  run(input: unknown): Promise<{ text: string; isError: boolean }>;
}

/** Turns texts into vectors, in order. It redacts them and counts them in the budget; it rejects when it cannot. */
export type Embedder = (texts: readonly string[]) => Promise<number[][]>;

/** What can be seen beyond the diff. */
export interface Surroundings {
  mode: ModeUsed;
  /** Places that the change breaks, found without a model. */
  breakage: Finding[];
  /** The code around these changed files, most likely to break first, within the `context` budget. */
  excerptsFor(paths: readonly string[]): Promise<Excerpt[]>;
  /** Empty unless `mode.used` is deep. */
  tools: Tool[];
}
