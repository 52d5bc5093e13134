import { blocks } from '../../core/finding.js';
import { truncate } from '../../core/text.js';
import type { FindingRecord, State } from '../../review/state.js';
import { encodeMarker } from './markers.js';

/** Leaves at least 13,000 characters of a comment for people to read. */
export const MAX_STATE_LENGTH = 52_000;

type Step = (state: State) => State;

const eachRecord =
  (change: (record: FindingRecord) => FindingRecord): Step =>
  (state) => ({ ...state, findings: state.findings.map(change) });
const keepRecords =
  (keep: (record: FindingRecord) => boolean): Step =>
  (state) => ({ ...state, findings: state.findings.filter(keep) });
const shortenText = (length: number) =>
  eachRecord((record) => ({
    ...record,
    title: truncate(record.title, length),
    dismissal: record.dismissal && { ...record.dismissal, note: truncate(record.dismissal.note, length) },
  }));

const withoutWalkthrough: Step = (state) => ({
  ...state,
  verdicts: state.verdicts.map((assessment) => ({
    ...assessment,
    remarks: assessment.remarks?.flatMap(({ summary, ...rest }) => (rest.questions || rest.unplaced ? rest : [])),
  })),
});

/** What to give up when space runs out, cheapest first. */
const STEPS: Step[] = [
  withoutWalkthrough,
  eachRecord(({ body, addedLines, ...record }) => record),
  eachRecord(({ wording, ...record }) => record),
  (state) => ({ ...state, verdicts: [] }),
  keepRecords((record) => record.status !== 'fixed'),
  shortenText(40),
  keepRecords((record) => record.status === 'dismissed' || blocks(record.severity)),
  shortenText(1),
  // A rule finds its blockers again on every run, so none is lost.
  keepRecords((record) => record.status === 'dismissed' || record.source !== 'rule'),
];

/** The fullest form of the state that fits in a marker of `maxLength`. Blockers and dismissals always stay. */
export function fitState(state: State, maxLength = MAX_STATE_LENGTH): State {
  let fitted = state;
  for (const step of STEPS) {
    if (encodeMarker('summary', '', fitted).length <= maxLength) break;
    fitted = step(fitted);
  }
  return fitted;
}
