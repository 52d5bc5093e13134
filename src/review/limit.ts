import type { Selection } from '../change/select/select.js';
import type { Analysis } from '../core/ledger.js';
import { count } from '../core/text.js';

/** The part of a change that a run reviews. The rest is still there as context. */
export interface PathLimit {
  /** As the user named them, from the top of the repository. */
  paths: string[];
  includes(path: string): boolean;
}

export function limitSelection(selection: Selection, limit?: PathLimit): Selection {
  if (!limit) return selection;
  const isIncluded = ({ file }: { file: { path: string } }) => limit.includes(file.path);
  return {
    files: selection.files,
    reviewed: selection.reviewed.filter(isIncluded),
    skipped: selection.skipped.filter(isIncluded),
    unseen: [...selection.unseen, 'The review was limited to some paths'],
  };
}

/** Some analyzers read the whole change, whatever was selected. */
export function limitAnalysis(analysis: Analysis, limit?: PathLimit): Analysis {
  if (!limit) return analysis;
  const isIncluded = ({ path }: { path: string }) => limit.includes(path);
  return { ...analysis, findings: analysis.findings.filter(isIncluded), rows: analysis.rows.filter(isIncluded) };
}

export function describeLimit({ files }: Selection, limit?: PathLimit): string[] {
  if (!limit) return [];
  const others = files.filter(({ path }) => !limit.includes(path)).length;
  const rest = others > 0 ? `It says nothing of the ${count(others, 'other changed file')}.` : 'No other file changed.';
  return [`This review is limited to ${limit.paths.join(', ')}. ${rest}`];
}
