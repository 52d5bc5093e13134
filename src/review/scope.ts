import { type Selection, selectFiles } from '../change/select/select.js';
import type { Change, ChangedFile } from '../core/change.js';
import type { Background } from './background.js';
import { describeLimit, limitSelection, type PathLimit } from './limit.js';
import type { Run } from './setup.js';
import { ChangeMap } from './track/code-map.js';
import { pathsWithOpenFindings } from './track/earlier.js';

/** What a run looks at. */
export interface ReviewScope {
  /** With its files as they are treated: one whose rename changes its kind counts as new. */
  change: Change;
  limit?: PathLimit;
  selection: Selection;
  /** The files that are not skipped, riskiest first. */
  reviewed: ChangedFile[];
  diff: ChangeMap;
}

export async function selectScope(
  { change, settings, limit }: Pick<Run, 'change' | 'settings' | 'limit'>,
  { pullRequest, history }: Pick<Background, 'pullRequest' | 'history'>,
): Promise<ReviewScope> {
  const whole = await selectFiles(change, settings.config, {
    trustNewHeaders: !pullRequest?.isFork,
    pathsWithOpenFindings: history && pathsWithOpenFindings(history.state, change.files),
  });
  const selection = limitSelection(whole, limit);
  return {
    change: { ...change, files: selection.files, notes: [...describeLimit(whole, limit), ...(change.notes ?? [])] },
    limit,
    selection,
    reviewed: selection.reviewed.map(({ file }) => file),
    diff: new ChangeMap(selection.files, { isTracked: history !== undefined, includes: limit?.includes }),
  };
}
