import type { Report } from '../core/report.js';
import { count } from '../core/text.js';

/** Who reviewed, in which mode and at what cost, as plain text. */
export function footerParts({ model, mode, usage }: Report, total?: { tokens: number; dollars: number }): string[] {
  const tokens = usage.inputTokens + usage.outputTokens;
  const parts = [
    model ? model.names.join(', ') : 'rules only, no model is configured',
    (model || mode.asked !== 'diff') && `${mode.used} mode${mode.reason ? ` (${mode.reason})` : ''}`,
    model && `${count(usage.calls, 'call')}, ${count(tokens, 'token')}`,
    usage.toolCalls > 0 && `${count(usage.toolCalls, 'tool call')} (${count(usage.toolTokens, 'token')})`,
    usage.calls > 0 && usage.dollars !== null && `$${usage.dollars.toFixed(4)}`,
    total &&
      total.tokens > tokens &&
      `${count(total.tokens, 'token')}${total.dollars > 0 ? ` ($${total.dollars.toFixed(4)})` : ''} in all on this pull request`,
  ];
  return parts.filter((part): part is string => Boolean(part));
}
