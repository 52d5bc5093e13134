import { terminalSafe } from '../core/plain-text.js';
import type { ReportedFinding } from '../core/report.js';
import { count, oneLine } from '../core/text.js';

interface Fixes {
  applied: readonly ReportedFinding[];
  left: readonly { finding: ReportedFinding; reason: string }[];
}

/** What `fix` changed and what it left, for a terminal. Our own word starts each line. */
export function renderFixes({ applied, left }: Fixes, { dryRun }: { dryRun: boolean }): string[] {
  const fixed = dryRun ? 'Would fix' : 'Fixed';
  const name = ({ id, path, line, title }: ReportedFinding) => `${id}  ${path}:${line}  ${title}`;
  const files = new Set(applied.map(({ path }) => path)).size;
  const done =
    applied.length > 0 ? `${fixed} ${count(applied.length, 'finding')} in ${count(files, 'file')}` : undefined;
  const total = left.length > 0 ? `${done ?? 'Nothing was changed'}; ${left.length} left` : done;
  const safe = (text: string) => terminalSafe(text.includes('\n') ? oneLine(text) : text);
  return [
    ...applied.map((finding) => `${fixed} ${name(finding)}`),
    ...left.flatMap(({ finding, reason }) => [`Left  ${name(finding)}`, `      Not fixed: ${reason}.`]),
    `${total ?? 'No finding is open, so there is nothing to fix'}.`,
  ].map(safe);
}
