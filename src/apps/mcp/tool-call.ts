import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult, ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { cancellable } from '../../core/cancellation.js';
import { redactResult } from '../../secrets/redact.js';

/** Many clients give up on a call that is silent for a minute, and a model may think for longer. */
const HEARTBEAT_MS = 10_000;

/** Runs one call of a tool: with progress if the client asked for it, and stopped if the client cancels it. */
export async function callTool(
  { signal, _meta, sendNotification }: RequestHandlerExtra<ServerRequest, ServerNotification>,
  describeError: (error: unknown) => Promise<string>,
  work: (progress: (line: string) => void) => Promise<object>,
): Promise<CallToolResult> {
  const progressToken = _meta?.progressToken;
  let [progress, message] = [0, 'Reading the change'];
  const report = (line = message) => {
    message = line;
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    // A client that has left needs no progress.
    sendNotification({ method: 'notifications/progress', params }).catch(() => {});
  };
  const heartbeat = setInterval(report, HEARTBEAT_MS);
  try {
    report();
    const result = await redactResult(await cancellable(signal, () => work(report)));
    return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: { ...result } };
  } catch (error) {
    return { content: [{ type: 'text', text: await describeError(error) }], isError: true };
  } finally {
    clearInterval(heartbeat);
  }
}
