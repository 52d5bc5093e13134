import type { Config } from '../config/schema.js';
import type { Budget } from './budget.js';
import type { Model } from './models.js';
import type { Sender } from './wire/sdk.js';

/** What all the calls of one run share. */
export interface Run {
  config: Config;
  /** In the order in which they are tried. */
  models: Model[];
  budget: Budget;
  /** Fences untrusted text. It is random, so that the text cannot close its own fence. */
  delimiter: string;
  /** No request starts after this time. */
  deadline: number;
  send: Sender;
  /** Masks credentials, our own keys among them. `path` is the file that the text is from, if any. */
  redact(text: string, path?: string): Promise<string>;
  progress(line: string): void;
}
