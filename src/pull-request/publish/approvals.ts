import { messageOf } from '../../core/errors.js';
import type { CodeHost } from '../../hosts/host.js';

export const NOT_REVIEWED = 'The latest commit has not been reviewed.';

export async function withdrawApprovals(
  host: CodeHost,
  number: number,
  approvals: readonly { id: number }[],
  reason: string,
  warn: (line: string) => void,
): Promise<void> {
  for (const { id } of approvals) await host.dismissReview(number, id, reason).catch((error) => warn(messageOf(error)));
}
