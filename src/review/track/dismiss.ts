import type { Config } from '../../config/schema.js';
import { groupBy } from '../../core/collections.js';
import { blocks } from '../../core/finding.js';
import { truncate } from '../../core/text.js';
import type { Dismissal } from '../history.js';
import type { FindingRecord } from '../state.js';
import { withoutSource } from './without-source.js';

const MAX_NOTE_LENGTH = 240;

/** Who may dismiss a blocker. */
export interface Dismissers {
  dismissBy: Config['dismissBy'];
  /** The pull request's author. */
  author?: string;
}

/** Why this dismissal does not hold, or undefined when it does. */
export function refusalOf(dismissal: Dismissal, record: FindingRecord, policy: Dismissers): string | undefined {
  if (!blocks(record.severity))
    return record.resolvedBeforeRelapse && dismissal.how !== 'command' ? 'It came back.' : undefined;
  if (policy.dismissBy === 'non-author' && dismissal.by === policy.author) {
    return 'Here a blocker is dismissed by somebody other than the author (`dismissBy: non-author`).';
  }
  if (dismissal.how !== 'command' || !dismissal.note) {
    return `A blocker needs a note: \`/ai-review dismiss ${record.id} why this is safe\`.`;
  }
  return undefined;
}

export function applyDismissals(
  records: readonly FindingRecord[],
  dismissals: readonly Dismissal[],
  policy: Dismissers,
): FindingRecord[] {
  const byId = groupBy(dismissals, (dismissal) => dismissal.id);
  return records.map((record) => {
    const valid = byId.get(record.id)?.find((dismissal) => !refusalOf(dismissal, record, policy));
    if (!valid || record.status !== 'open') return record;
    const note = truncate(withoutSource(valid.note), MAX_NOTE_LENGTH);
    return {
      ...record,
      status: 'dismissed',
      closedBecause: 'dismissed',
      dismissal: { by: valid.by, note },
      addedLines: undefined,
    };
  });
}
