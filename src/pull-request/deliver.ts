import { messageOf, UserError } from '../core/errors.js';
import type { Report } from '../core/report.js';
import { publishOwnCheck, updateRequiredCheck } from './checks.js';
import type { Order } from './commands/directives.js';
import type { Job } from './job.js';
import type { Snapshot } from './listen.js';
import { publish } from './publish/apply.js';
import { type Responder, respond } from './respond.js';

interface Delivery extends Pick<Responder, 'draft' | 'viewer' | 'answers'> {
  /** The commands that this run has dealt with and that nobody has acknowledged. */
  orders: Order[];
  listen(): Promise<Snapshot>;
}

/** Every write of a run. Gives the report as it was published. */
export async function deliver(job: Job, { orders, listen, ...delivery }: Delivery): Promise<Report> {
  const { draft } = delivery;
  const warnings: string[] = [];
  const attempt = async (write: () => Promise<unknown>) => {
    try {
      await write();
      return true;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      warnings.push(messageOf(error));
      return false;
    }
  };
  const report = await publish(draft, {
    host: job.host,
    attempt,
    reread: listen,
    acknowledge: () => respond(orders, { ...delivery, target: job, attempt }),
  });
  if (draft.config.checkRun) await attempt(() => publishOwnCheck(job, draft, report));
  if (job.trigger !== undefined && draft.pullRequest.isOpen)
    await attempt(() => updateRequiredCheck(job, draft, report));
  // Held back until here: with a read-only token every attempt fails, and one line says it all.
  for (const warning of new Set(warnings)) job.warn(warning);
  return report;
}
