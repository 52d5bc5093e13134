import { blocks } from '../../core/finding.js';
import { truncate } from '../../core/text.js';
import { type FindingRecord, isBlocking, type State } from '../../review/state.js';
import { encodeMarker } from './markers.js';

/** Leaves at least 13,000 characters of a comment for people to read. */
export const MAX_STATE_LENGTH = 52_000;
/** No record compresses to less, so no more than a marker's length over this need be tried. */
const MIN_RECORD_LENGTH = 8;

type Saving = (state: State) => State;

const eachRecord =
  (change: (record: FindingRecord) => FindingRecord): Saving =>
  (state) => ({ ...state, findings: state.findings.map(change) });
const shortenText = (length: number) =>
  eachRecord((record) => ({
    ...record,
    title: truncate(record.title, length),
    dismissal: record.dismissal && { ...record.dismissal, note: truncate(record.dismissal.note, length) },
  }));
const withoutWalkthrough: Saving = (state) => ({
  ...state,
  verdicts: state.verdicts.map((assessment) => ({
    ...assessment,
    remarks: assessment.remarks?.flatMap(({ summary, ...rest }) => (rest.questions || rest.unplaced ? rest : [])),
  })),
});

/** What to give up, cheapest first, when not even the records that must stay fit. */
const SAVINGS: Saving[] = [
  withoutWalkthrough,
  ({ changedLines, skippedNew, ...state }) => eachRecord(({ body, addedLines, ...record }) => record)(state),
  eachRecord(({ wording, ...record }) => record),
  (state) => ({ ...state, verdicts: [] }),
  shortenText(40),
  shortenText(1),
];

export function fits(state: State, maxLength = MAX_STATE_LENGTH): boolean {
  return (
    state.findings.length * MIN_RECORD_LENGTH <= maxLength && encodeMarker('summary', '', state).length <= maxLength
  );
}

/** The fullest form of the state that fits in a marker of `maxLength`. */
export function fitState(state: State, maxLength = MAX_STATE_LENGTH): State {
  if (fits(state, maxLength)) return state;
  let lean = state;
  for (const saving of SAVINGS) {
    if (fits(withExtras(lean)(0), maxLength)) break;
    lean = saving(lean);
  }
  const keeping = withExtras(lean);
  let [most, tooMany] = [0, Math.min(lean.findings.length, maxLength / MIN_RECORD_LENGTH) + 1];
  while (tooMany - most > 1) {
    const middle = Math.floor((most + tooMany) / 2);
    if (fits(keeping(middle), maxLength)) most = middle;
    else tooMany = middle;
  }
  return keeping(most);
}

/**
 * Gives the state with the records that must stay, and the best so many of the others. Rules and imported tools report
 * their findings anew on every run, so those go first. A model's go only with the cache, which then has them found again.
 */
function withExtras(state: State): (count: number) => State {
  const isCached = state.verdicts.length > 0;
  const blockedPlaces = new Set<string>();
  const ranks = state.findings.map((record) => {
    const { status, source, severity, path, rule } = record;
    if (status === 'dismissed' || (source === 'model' && (isBlocking(record) || (isCached && status === 'open'))))
      return 0;
    if (source === 'model') return isCached && record.fixedBy ? 0 : status === 'open' ? 3 : 4;
    if (status === 'fixed') return blocks(severity) ? 4 : 6;
    if (!blocks(severity)) return 5;
    // One blocker of a file is enough to keep it blocked through a run that cannot check it.
    return blockedPlaces.size < blockedPlaces.add(`${rule} ${path}`).size ? 1 : 2;
  });
  const byRank = [...ranks.keys()].sort((a, b) => (ranks[a] ?? 0) - (ranks[b] ?? 0));
  const required = ranks.filter((rank) => rank === 0).length;
  return (count) => {
    const kept = new Set(byRank.slice(0, required + count));
    return { ...state, findings: state.findings.filter((_, index) => kept.has(index)) };
  };
}
