import type { Config } from '../config/schema.js';
import type { Embedder } from '../core/context.js';
import type { Usage } from '../core/report.js';
import type { Sender } from '../providers/wire/transport.js';
import type { Budget } from './budget.js';
import type { Model } from './models.js';
import type { Redactor } from './redaction.js';

/** What all the model calls of one run share. */
export interface ModelSession extends Redactor {
  config: Config;
  /** In the order in which they are tried. */
  models: Model[];
  /** Why no model can be called, with the way out. */
  missing?: string;
  budget: Budget;
  usage: Usage;
  /** Fences untrusted text. It is random, so that the text cannot close its own fence. */
  delimiter: string;
  /** Fixed at the start, so that a conversation that runs past midnight keeps its history. */
  today: string;
  /** No request starts or goes on after this time. */
  deadline: number;
  send: Sender;
  embed: Embedder;
  progress(line: string): void;
}
