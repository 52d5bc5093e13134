import type { Gap } from '../../core/ledger.js';
import { oneLine, truncate } from '../../core/text.js';
import type { Redact } from '../../secrets/redact.js';
import { toolId } from './describe.js';
import type { ToolRun } from './log.js';

const REASON_LENGTH = 200;
const WAY_OUT = 'Mend the step that runs it, and run the review again.';

/** Why a tool did not finish, in its own words where the log has any. Undefined when it finished. */
export async function failureOf(name: string, run: ToolRun, redact: Redact): Promise<Gap | undefined> {
  const invocations = run.invocations ?? [];
  const notifications = invocations.flatMap((each) => [
    ...(each.toolExecutionNotifications ?? []),
    ...(each.toolConfigurationNotifications ?? []),
  ]);
  const error = notifications.find(({ level }) => level === 'error');
  const failed = invocations.find((each) => each.executionSuccessful === false);
  if (!error && !failed && run.results) return undefined;

  const notification = error ?? notifications[0];
  const said = notification?.message?.text || notification?.exception?.message || failed?.exitCodeDescription;
  const cause = said
    ? `gives the reason "${truncate(oneLine(await redact(said)), REASON_LENGTH)}"`
    : run.results
      ? 'says that it failed, and gives no reason'
      : 'has no list of results';
  const tool = toolId(run);
  return {
    cause: 'failed',
    reason: `${tool} did not finish`,
    advice: `${tool} did not finish: ${name} ${cause}. ${WAY_OUT}`,
  };
}

export function noRunsIn(name: string): Gap {
  return { cause: 'failed', reason: 'a tool did not run', advice: `${name} records no run of a tool. ${WAY_OUT}` };
}
